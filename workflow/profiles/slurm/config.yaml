# snakemake all --profile workflow/profiles/slurm
# Each rule states its own cores, memory and time. Downloads run on the head node.
executor: slurm
jobs: 50
local-cores: 4
latency-wait: 60
keep-going: true
show-failed-logs: true

# Set these if your site has no defaults.
# default-resources:
#   slurm_account: my_project
#   slurm_partition: batch

# Jobs that take seconds share an allocation.
groups:
  match: names
  hierarchy: embeddings
  text: embeddings
  photographs: embeddings
  evaluate: scores
group-components:
  names: 3
  embeddings: 4
  scores: 8
