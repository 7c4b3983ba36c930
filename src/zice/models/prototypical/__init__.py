"""The ZICE paper's prototypical network."""
