"""Name parsing, matching and the tree."""
