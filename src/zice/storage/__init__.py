"""Atomic writes, ownership of outputs, caches, digests, and arrays and tables on disk."""
