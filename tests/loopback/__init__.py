"""Stand-ins for the live services, on this machine's loopback address."""
