"""The model to label with: fitting it, applying it to scans, and reviewing its labels."""
