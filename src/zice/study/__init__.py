"""Which models are fitted, on which split, and how they are scored."""
