# VisEn on CUB-200-2011, sized for two CPU cores: `make cub DATA=FOLDER`. See docs/visen.md.
name: cub
benchmark:
  dataset: cub
  # Set these three to null to download the official archives.
  folder: cub
  proposed: xlsa17/proposed/CUB
  standard: xlsa17/standard/CUB
  splits: [proposed, standard, random]
  features: [resnet, visen, visen_trunk, dinov2, image_text, dinov2+visen_trunk, dinov2+image_text]
  attribute_power: 0.7
  # The paper has `level: image`, which needs attributes/image_attribute_labels.txt.
  supervision: {level: class, threshold: 20}
encoders:
  resnet: {model: timm/resnet18.tv_in1k, view: native}
  visen: {model: captioner, view: native, head: true}
  visen_trunk: {model: captioner, view: native}
  # On validation classes the small model beats the base one by about five points.
  dinov2: {model: timm/vit_small_patch14_dinov2.lvd142m, patches: 256}
captioner:
  model: timm/resnet18.tv_in1k
  frozen_stages: 3
  augment: false
  epochs: 4
  trunk_learning_rate: 1.0e-4
