"""Resolve out-of-date names with their pictures."""
