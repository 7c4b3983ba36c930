"""Stages from a collection to its dataset."""
