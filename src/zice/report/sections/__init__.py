"""The sections of a collection's report."""
