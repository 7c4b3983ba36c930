"""Reading scans, cutting views, encoding them and caching the features."""
