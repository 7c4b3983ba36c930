"""Fetch an encoder's weights."""

from pathlib import Path

from zice.sources.hub import fetch_model


def run(model: str, weights: Path) -> None:
    fetch_model(model, weights)
