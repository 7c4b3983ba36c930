"""Settings for the classical zero-shot methods."""

from zice.config.models import Majority, Prototypical, Tree

AnyMethod = Majority | Prototypical | Tree
