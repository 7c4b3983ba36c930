"""Which plates are used, and the dataset's tables."""
