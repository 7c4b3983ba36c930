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

# With `gpu=true`, these jobs ask for `--gpus=1` and at least 12,000 MB. If your site keeps its GPUs
# in a partition of their own, or wants `--gres`, set this too. Leave out the lines you do not need.
# set-resources:
#   features: &on_gpu  # with `shards` above 1, `features` only joins them and needs no GPU
#     slurm_partition: gpu
#     gres: "gpu:1"
#     gpu: 0  # so that `--gpus` is not sent beside `--gres`
#     mem_mb: 16000
#   features_shard: *on_gpu
#   names: *on_gpu
#   old_names: *on_gpu
#   label: *on_gpu  # nor does `label`, with `labelling.shards` above 1
#   label_shard: *on_gpu
#   lineage_captioner: *on_gpu
#   attribute_captioner: *on_gpu
#   attribute_features: *on_gpu
#   visen_features: *on_gpu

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
