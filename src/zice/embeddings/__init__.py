"""Class vectors from the hierarchy, text and photographs."""
