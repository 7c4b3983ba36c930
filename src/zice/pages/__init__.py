"""Reading a page: its figures, its text, and which way is up."""
