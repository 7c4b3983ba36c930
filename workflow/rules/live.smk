"""In: addresses of live services. Out: listings, a backbone and text."""
