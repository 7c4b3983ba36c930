"""Settings for the classical zero-shot methods."""

from zice.config.models import Majority, Prototypical, Tree

AnyMethod = Majority | Prototypical | Tree

CLASSICAL_MODELS: dict[str, dict[str, object]] = {}
