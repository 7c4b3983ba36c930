# Snakemake applies this to every run of the Snakefile beside `profiles/`.
rerun-incomplete: true
# A run locks its results folder itself, with a lock that cannot outlive it.
nolock: true
