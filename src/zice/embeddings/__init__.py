"""Class embeddings from the hierarchy, text and photographs."""
