# The starter model that the package holds: `make starter DATA=FOLDER`.
name: starter
note: >-
  The plates and most images without an animal come from Project Gutenberg's editions, and the
  photographs from Wikimedia Commons. Names are those printed in the books, except that the modern
  names of Drury's insects, and which figure of a sheet bears which name, are model-labelled. The
  species' names and lineages come from a stand-in for GBIF's backbone, merged from the Clements
  Checklist 2025, ITIS, the Open Tree of Life, FishBase, SeaLifeBase, the Catalogue of Life 2022,
  the Mammal Diversity Database, NCBI Taxonomy and GBIF's Lepidoptera. The encoder is Google's
  SigLIP 2, under the Apache 2.0 licence.
illustrations:
  path: "{workflow}/configs/plates.csv"
  root: plates
  more: [more_plates/plates.csv]
photographs:
  path: more_photos/photos.csv
taxonomy:
  backbone: taxonomy/backbone.zip
saved_model:
  start_from: null
  wide_candidates: true
  not_animals: not_animals/images.csv
