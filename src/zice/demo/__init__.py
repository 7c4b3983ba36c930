"""The synthetic collection that the demo draws."""
