"""The groups of animals that people know, for saying how far a model can be trusted."""

import numpy as np
import pandas as pd

# GBIF gives ray-finned fishes no class; other checklists do.
FISH_CLASSES = [
    *("Actinopterygii", "Actinopteri", "Teleostei", "Chondrostei", "Holostei", "Cladistii"),
    *("Elasmobranchii", "Holocephali", "Chondrichthyes", "Sarcopterygii", "Coelacanthi"),
    *("Dipneusti", "Myxini", "Petromyzonti", "Cephalaspidomorphi"),
]
OTHER_VERTEBRATE_CLASSES = [
    *("Amphibia", "Reptilia", "Squamata", "Testudines", "Crocodylia", "Sphenodontia"),
]
GROUPS = [
    *("birds", "mammals", "reptiles and amphibians", "fishes"),
    *("butterflies and moths", "beetles", "other insects", "other arthropods"),
    *("molluscs", "other animals"),
]
ALL_ANIMALS = "all animals"


def animal_groups(lineages: pd.DataFrame) -> pd.Series:
    """One of `GROUPS` for each row."""
    phylum, of_class = lineages["phylum"], lineages["class"]
    ray_finned = (phylum == "Chordata") & of_class.isna() & lineages["family"].notna()
    members = [
        of_class == "Aves",
        of_class == "Mammalia",
        of_class.isin(OTHER_VERTEBRATE_CLASSES),
        of_class.isin(FISH_CLASSES) | ray_finned,
        lineages["order"] == "Lepidoptera",
        lineages["order"] == "Coleoptera",
        of_class == "Insecta",
        phylum == "Arthropoda",
        phylum == "Mollusca",
    ]
    return pd.Series(np.select(members, GROUPS[:-1], GROUPS[-1]), lineages.index, "str")
