# Does a captioner of lineages give better features for plates? Lay this over plates.yaml:
# `--configfile workflow/configs/plates.yaml workflow/configs/plates-visen.yaml`.
encoders:
  resnet: {model: timm/resnet18.tv_in1k}
  visen: {model: captioner, head: true}
  visen_trunk: {model: captioner}
captioner:
  model: timm/resnet18.tv_in1k
  frozen_stages: 3
  augment: false
  epochs: 8
  trunk_learning_rate: 1.0e-4
models:
  # Stacking would weigh its terms on training plates, which the captioner has learnt.
  tree_resnet: {method: tree, encoder: resnet, stacking: false}
  tree_visen: {method: tree, encoder: visen, stacking: false}
  tree_visen_trunk: {method: tree, encoder: visen_trunk, stacking: false}
  sae_resnet: {method: sae, encoder: resnet}
  sae_visen: {method: sae, encoder: visen}
  sae_visen_trunk: {method: sae, encoder: visen_trunk}
