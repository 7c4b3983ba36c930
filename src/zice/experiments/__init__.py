"""The studies: which models, on which split, scored how."""
