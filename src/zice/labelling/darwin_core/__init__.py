"""Labels and decisions as Darwin Core."""
