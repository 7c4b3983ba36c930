# VisEn on AWA2 at the paper's size, for a GPU. It downloads about 14 GB, unless
# `benchmark.folder`, `proposed` and `standard` name local copies. See docs/visen.md.
name: awa2
benchmark:
  dataset: awa2
  splits: [proposed, standard, random]
  features: [res101, visen, visen_trunk, dinov2]
encoders:
  visen: {model: captioner, view: native, head: true}
  visen_trunk: {model: captioner, view: native}
