"""Validated settings; `config.yaml` explains each of them."""
