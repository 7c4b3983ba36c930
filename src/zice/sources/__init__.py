"""Where inputs come from: folders, tables and services."""
