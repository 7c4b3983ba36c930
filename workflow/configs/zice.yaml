# The ZICE dataset, from its live sources (docs/sources.md):
#   snakemake --cores 8 all --configfile workflow/configs/zice.yaml --config contact=YOU@EXAMPLE.ORG
# Sizes and times are estimates, from each service's published limits. All is fetched once, into
# the cache, and an interrupted run goes on where it stopped. In all: about 15 GB and 7 hours.
name: zice

# 26,500 plates at 960 px: about 6 GB, and 1 to 2 hours within Wikimedia's limits.
commons:
  category: Iconographia Zoologica

# About 1 GB, and some minutes. `use: api` needs no dump, and 1 to 2 hours.
gbif:
  use: dump
  release: "2023-08-28"

# As in the paper, a plate counts only if its name is still the accepted one.
taxonomy:
  follow_synonyms: false

# One to three requests a species, 55 a minute: 3 to 4 hours. iNaturalist allows 10,000 a day, so
# this may take a second run on the next day. Then up to 3 GB of photographs, in under an hour.
# Most of iNaturalist is for non-commercial use only; add cc-by-nc to cover more species.
inaturalist:
  use: true
  per_species: 3
  licences: [cc0, cc-by, cc-by-sa]

# The paper's photographs, of 547 species. `use: true` streams a 120 GB archive (3 hours at
# 100 Mbit/s) and keeps about 3 GB; with `path`, it reads your copy. Non-commercial research only.
inaturalist2018:
  use: false

# About 3 GB of tables, then up to 80,000 pages (0.3 GB): 1 to 2 hours, and as long to train on.
# `text.vectors` takes word vectors of your own instead.
bhl:
  use: true

# The paper's network, trained on iNaturalist 2018: under 0.5 GB. Its ImageNet stand-in is
# timm/inception_v3.tv_in1k.
encoders:
  inception:
    model: https://data.caltech.edu/records/7e9te-sae53/files/iNat_2018_InceptionV3.pth.tar
