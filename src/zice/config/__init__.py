"""Validated settings. The classes hold every default, and `config.yaml` is written from them."""
