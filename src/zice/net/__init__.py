"""The HTTP client, host limits and downloads."""
