"""The parts of any report: its page, tables and figures."""
