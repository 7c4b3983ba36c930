"""The model of Gaussians on the taxonomic tree."""
