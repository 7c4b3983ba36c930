# Snakemake applies this to every run of the Snakefile beside `profiles/`.
rerun-incomplete: true
