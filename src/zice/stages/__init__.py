"""One module for each workflow rule: files in, files out."""
