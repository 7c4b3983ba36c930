"""Find the names of animals in printed text, as OCR reads it."""
