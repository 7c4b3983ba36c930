"""What an out-of-date name may mean today, from its text."""
