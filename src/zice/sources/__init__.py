"""The only code that knows the outside: folders, services and published datasets."""
