# The plates of plates.yaml, with nothing on disk to begin with (docs/sources.md):
#   snakemake --cores 8 all --configfile workflow/configs/plates-online.yaml
# Estimated at 3 GB and two hours. The plates come at full size from raw.githubusercontent.com, 60 a
# minute. GBIF's real backbone knows other names than the stand-in, so the figures differ from those
# of plates.yaml.
name: plates-online
illustrations:
  path: "{workflow}/configs/plates.csv"
gbif:
  use: dump
inaturalist:
  use: true
verification:
  source: gould_birds_of_australia
