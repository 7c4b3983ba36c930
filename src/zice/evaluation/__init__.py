"""Splits, metrics, significance and calibration, on arrays only."""
