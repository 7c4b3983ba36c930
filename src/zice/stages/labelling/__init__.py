"""Stages that save the model and label with it."""
