"""Stages that fit, score and report on the models."""
