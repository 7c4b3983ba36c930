"""The parts of any report: its page, tables, figures and lists of plates."""
