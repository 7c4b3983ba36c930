"""Zero-shot models: arrays in, scores out."""
