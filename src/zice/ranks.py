"""The ranks that ZICE uses."""

LEVELS = ("phylum", "class", "order", "family", "genus", "species")
"""The six levels of the label hierarchy, coarse to fine."""

LINEAGE = ("kingdom", *LEVELS[:-1])
"""The columns that place a species in a table. A missing rank is null; ranks never shift."""

PHYLUM, CLASS, ORDER, FAMILY, GENUS, SPECIES = range(len(LEVELS))
"""Each level's column in an array of lineages."""
