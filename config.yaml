# Every setting, at its default. As it stands, this runs the synthetic demo.
# Your own config.yaml, or a --configfile, needs only the settings that differ.

# Results go to results/NAME. Null is "demo" for the demo, and otherwise "collection".
name: null
# Shown at the top of the report and of the datasheet.
note: ""
# Relative input paths below start here.
data: .
# Downloads and image features, shared by all runs. Null is the user's cache folder.
cache: null

# --- The collection ---------------------------------------------------------------------------

illustrations:
  # A table (CSV, TSV, xlsx, Parquet) with `name`, `file` or `url`, and optionally `source` (the
  # book), `credit` and `licence`. Or a folder whose file or subfolder names hold the species.
  path: null
  # Where a table's files are. Null is the table's own folder.
  root: null
  # Tables exported by the review page. They add training plates only.
  decisions: []

taxonomy:
  # GBIF's backbone.zip. Or leave it null and set `gbif.use`.
  backbone: null
  # Your table of `name` (or `file`) and `correction`. It overrides any match.
  corrections: null
  # False keeps only plates with an accepted name, as the paper does.
  follow_synonyms: true

# Photographs of species: a table or a folder, like the illustrations. Null switches them off.
photographs:
  path: null
  root: null

text:
  # Word vectors (GloVe or word2vec: text, .bin, .gz), or a folder of .txt and .txt.gz files to
  # train them on. With neither, text is switched off.
  vectors: null
  folder: null
  # File names to leave out, as patterns. List the illustrations' own books here.
  exclude: []
  dimensions: 300
  epochs: 10
  # How often a species must be named to get a vector.
  min_count: 1

# An independent collection, named or not: a table or a folder in `path`, or one `source` of the
# illustrations, which is then left out in a run of its own.
verification:
  path: null
  root: null
  source: null

split:
  # Each seed halves the one-plate species into validation and test. The first is the main split.
  seeds: [0, 1, 2, 3, 4]
  # The share of training plates held out as seen test cases, in runs of their own.
  seen_share: 0.2

# --- Live sources (docs/sources.md). All are off until switched on here. ---

# Your e-mail address or user page, sent in the User-Agent. Wikimedia requires it.
contact: null

commons:
  category: null # list this category of Wikimedia Commons as illustrations
  depth: 20 # levels of subcategories to enter
  width: 960 # of thumbnails: 250, 330, 500, 960, 1280, 1920 or 3840
  api: https://commons.wikimedia.org/w/api.php

# Used where `taxonomy.backbone` is not given.
gbif:
  use: null # dump: download the backbone; api: ask about each name
  release: "2023-08-28" # of the dump: a folder under `dumps`, or current
  dumps: https://hosted-datasets.gbif.org/datasets/backbone
  # For the API: the backbone. The Catalogue of Life is 7ddf754f-d193-4cc9-b351-99906754a03b.
  checklist: d7dddbf4-2cf0-4f39-9b2a-bb099caae36c
  api: https://api.gbif.org/v2

# Photographs of each illustrated species, in addition to `photographs.path`.
inaturalist:
  use: false
  per_species: 3 # at most 20
  licences: [cc0, cc-by, cc-by-sa] # also cc-by-nd, cc-by-nc, cc-by-nc-sa, cc-by-nc-nd
  api: https://api.inaturalist.org/v1

# The paper's photographs. For non-commercial research only.
inaturalist2018:
  use: false
  path: null # the unpacked folder or train_val2018.tar.gz; without it, 120 GB are streamed
  per_species: 20
  url: https://ml-inat-competition-datasets.s3.amazonaws.com/2018
  md5:
    train2018.json.tar.gz: bfa29d89d629cbf04d826a720c0a68b0
    val2018.json.tar.gz: f2ed8bfe3e9901cdefceb4e53cd3775d

# Text from the Biodiversity Heritage Library, where neither `text.vectors` nor `text.folder` is given.
bhl:
  use: false
  pages_per_species: 10
  languages: [ENG] # MARC codes
  url: https://bhl-open-data.s3.amazonaws.com
  page_prefix: "ocr/item-{item:06d}/item-{item:06d}-{page:08d}-" # how a page's key starts

http:
  timeout: 60 # seconds of silence
  attempts: 6 # for each request that fails in passing
  backoff: 2 # seconds before the second attempt; it doubles, up to 60
  longest_wait: 900 # a longer Retry-After, in seconds, stops the stage
  failure_share: 0.05 # a stage stops when more of its files fail, and more than five
  largest_mb: 500 # for one image or reply
  connections: 4 # to a host with no limit of its own
  limits: {} # by host: {example.org: {connections: 2, per_minute: 60, per_day: 5000, megabits: 10}}

# Fetch again what was fetched before a moment in the past, such as "2026-05-01 14:30".
refresh:
  commons: null # the listing
  gbif: null
  inaturalist: null # the lists of photographs
  inaturalist2018: null
  bhl: null
  images: null # plates and photographs that have a `url`
  weights: null # checkpoints that have an address

# --- Encoders and models ----------------------------------------------------------------------

# Only encoders that a model names are run. Each takes:
#   model          a Hugging Face repository or a local folder
#   library        timm (the default), transformers or open_clip
#   view           whole (margins trimmed, aspect ratio kept), crops (the paper's ten), or native
#                  (the model's own resizing and cropping)
#   patches        the size of the whole view, for timm's vision transformers (144)
#   whiten_paper   make the paper white in the whole view (true)
#   precision      auto (bfloat16 where the CPU has it, float16 on a GPU), float32, bfloat16, int8
#   head           keep the model's last linear layer (false)
encoders:
  # An ImageNet stand-in. zice.yaml uses the paper's iNaturalist weights.
  inception: {model: timm/inception_v3.tv_in1k, view: crops}
  dinov2: {model: timm/vit_base_patch14_reg4_dinov2.lvd142m}
  # For `models: {best: {encoder: fast}}`.
  fast: {model: timm/vit_small_patch14_reg4_dinov2.lvd142m, patches: 121}

# On a cluster: how many jobs share the encoding, and whether they ask for a GPU.
shards: 1
gpu: false

# The prototypical networks. A model's own `training` overrides these.
training:
  seeds: 5
  dimensions: 1024
  # Classes in an episode. An epoch has as many episodes as it takes to match the training plates.
  ways: 50
  learning_rate: 1.0e-4
  weight_decay: 1.0e-5
  # Epochs without a better validation loss before the rate is halved, and before training stops.
  plateau_epochs: 10
  patience: 20
  max_epochs: 300
  # Take the learning rate and weight decay from the target `tune`.
  tuned: false

# Add an entry to train one more model; set one to null to drop it. Each takes:
#   method           prototypical, tree, majority, sae, sync, cdl or eszsl
#   encoder          a name from `encoders` (inception)
#   sources          any of hierarchy (the default), text, photographs, and names (an open_clip
#                    encoder's text tower)
#   shuffle_labels   a control, which should fall to chance (false)
# A prototypical model also takes `fusion` (fused or concatenated), `hierarchical_loss` and
# `training`. A tree takes:
#   shrinkage        of the within-family covariance towards the identity (0.6)
#   variances        of each rank around its parent, phylum to species (0.6 each)
#   align_photographs  map photographs towards plates, by the species that have both (true)
#   stacking         weigh the evidence out of fold; false scores by one cosine (true)
#   coarse_labels    learn from plates named only to a genus or above (true)
models:
  paper: {method: prototypical, sources: [hierarchy, photographs], hierarchical_loss: true}
  best: {method: tree, encoder: dinov2, sources: [hierarchy, text, photographs]}
  majority: {method: majority}
  # The paper's Table 4.
  hierarchy: {method: prototypical, sources: [hierarchy]}
  text: {method: prototypical, sources: [text]}
  photographs: {method: prototypical, sources: [photographs]}
  hierarchy_text: {method: prototypical, sources: [hierarchy, text]}
  hierarchy_photographs: {method: prototypical, sources: [hierarchy, photographs]}
  text_photographs: {method: prototypical, sources: [text, photographs]}
  fused: {method: prototypical, sources: [hierarchy, text, photographs]}
  concatenated: {method: prototypical, sources: [hierarchy, text, photographs], fusion: concatenated}
  fused_hpl: {method: prototypical, sources: [hierarchy, text, photographs], hierarchical_loss: true}
  # The steps from `paper` to `best`.
  tree_inception: {method: tree, encoder: inception, sources: [hierarchy], stacking: false}
  tree_dinov2: {method: tree, encoder: dinov2, sources: [hierarchy], stacking: false}
  tree_stacked: {method: tree, encoder: dinov2, sources: [hierarchy]}
  tree_photographs: {method: tree, encoder: dinov2, sources: [hierarchy, photographs], align_photographs: false}
  tree_aligned: {method: tree, encoder: dinov2, sources: [hierarchy, photographs]}
  # Classical zero-shot methods (docs/visen.md). Each list is a grid, searched on validation.
  eszsl:
    method: eszsl
    encoder: dinov2
    centre: [true]  # take the training mean off the features
    feature_penalty: [0.01, 0.1, 1, 10, 100, 1000]
    class_penalty: [0.001, 0.01, 0.1, 1, 10, 100]
  sae:
    method: sae
    encoder: dinov2
    direction: [encoder, decoder]  # compare among class vectors, or among image features
    encoder_weight: [0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000]  # the paper's lambda
  sync:
    method: sync
    encoder: dinov2
    loss: one_vs_other  # or crammer_singer, structured
    penalty: [0.01, 0.001, 0.0001, 0.00001]
    sharpness: [0.03125, 0.125, 0.5, 2, 8]  # higher: a class borrows from fewer neighbours
    iterations: 30  # of L-BFGS, for each penalty
  cdl:
    method: cdl
    encoder: dinov2
    spaces: [v, a, l, v+a, a+l, v+l, v+a+l]  # visual, attribute, latent
    semantic_weight: [0.01, 0.1, 1]  # lambda
    unseen_weight: [0.1]  # alpha
    image_weight: [1]  # beta
    code_penalty: [0.01, 0.1]  # gamma
    iterations: [1, 3, 10]
    most_atoms: 400  # one atom for each seen class, up to this many

study:
  # Models that, like `paper` and `best`, get every split, held-out seen plates and safe answers.
  in_depth: []
  # Models that are also fitted without each source (book) in turn.
  each_source: [best]
  # The paper has 5000 and 100.
  tsne_iterations: 1000
  tsne_perplexity: 30
  tuning_trials: 20

labelling:
  # A folder for `all` to label, into results/NAME/labels/.
  scans: null
  # How often a safe answer must be right, at each rank.
  reliability: 0.9
  # As the options of `zice label`.
  top: 5
  within: null
  candidates: null

# Replaces the same settings of `training` in the demo, to keep it quick.
demo:
  seeds: 2
  dimensions: 256

# --- VisEn and the attribute benchmarks (docs/visen.md) -----------------------------------------

# VisEn's captioner. It is trained only if an encoder in use has `model: captioner`; with
# `head: true` that encoder gives the linear layer's output, and without it the trunk's.
captioner:
  model: timm/resnet152.tv_in1k  # the CNN to start from: on Hugging Face, or a timm folder
  dimensions: 256  # of the linear layer and the LSTM
  frozen_stages: 0  # of a ResNet's four; 3 suits a CPU
  augment: true  # random crops and mirrors; with false, frozen stages are computed only once
  epochs: 20
  batch_size: 32
  learning_rate: 0.003  # of the linear layer and the LSTM
  trunk_learning_rate: 0.00003
  seed: 0

# Study an attribute benchmark instead of a collection. See workflow/configs/cub.yaml.
benchmark:
  dataset: null  # cub or awa2
  # Local folders. One that is null and needed is downloaded from `archives`.
  folder: null  # holds CUB_200_2011/ and attributes.txt, or Animals_with_Attributes2/
  proposed: null  # holds Xian et al.'s att_splits.mat, and perhaps res101.mat
  standard: null  # holds the standard split's testclasses.txt
  archives:
    cub: https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz
    awa2: https://cvml.ista.ac.at/AwA2/AwA2-data.zip
    proposed: https://datasets.d2.mpi-inf.mpg.de/xian/xlsa17.zip
    standard: https://datasets.d2.mpi-inf.mpg.de/xian/standard_split.zip
  splits: [proposed]  # also standard, random; the first is the main one
  seed: 0  # draws the random split, and validation classes where a split names none
  features: [res101]  # res101, or names from `encoders` or `ready_features`; A+B joins two
  ready_features: {}  # NAME: a file in the format of res101.mat
  sources: [attributes]  # class vectors: attributes, or names from `class_vectors`
  attribute_power: 1  # attribute values are raised to this power; 1 is the standard protocol
  class_vectors: {}  # hierarchy, text, photographs or names: a table of `name` and numbers
  supervision:  # what the captioner is told
    level: class  # or image (CUB only): present if any annotator marked it
    threshold: 0  # for `class`: absent where the class's value is from 0 to this
  methods:  # as in `models`, but on every entry of `features`; giving any replaces them all
    eszsl: {method: eszsl, centre: [false, true]}
    sae_encoder: {method: sae, centre: [false, true], direction: [encoder]}
    sae_decoder: {method: sae, centre: [false, true], direction: [decoder]}
    sync_ovo: {method: sync, centre: [false, true]}
    sync_cs: {method: sync, centre: [false, true], loss: crammer_singer}
    sync_struct: {method: sync, centre: [false, true], loss: structured}
    cdl: {method: cdl, centre: [false, true]}
