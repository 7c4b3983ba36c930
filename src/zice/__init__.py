"""Name the species in historical zoological illustrations."""

__version__ = "0.1.0"
