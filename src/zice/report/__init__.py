"""A collection's report and datasheet."""
