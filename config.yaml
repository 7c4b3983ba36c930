# Every setting, at its default. As it stands, this runs the synthetic demo, which never runs once
# any input is set. Your own config.yaml, or a --configfile, needs only the settings that differ.
#
# - A setting or section that you delete takes its default. So does a section that you leave empty.
# - `null` unsets a path or an option, empties a list, and drops an encoder, a model or a method.
# - A value or list that you give replaces the earlier one. The rest of its section stays.
# - A key may stand only once in a file, so add to a section where it already is.

# This file gives these two sections in full, so deleting an encoder's or a model's line drops it.
# In a file without `replace`, an entry that you give is added or changed, and the others stay.
replace: [encoders, models]

# --- The collection and its study -----------------------------------------------------------------

# Results go to results/NAME. Null is "collection", "scans", "demo" or the benchmark's name.
name: null

# Shown at the top of the report and of the datasheet.
note: ''

# Relative input paths below start here.
data: .

# Downloads and image features, shared by all runs. Null is the user's cache folder.
cache: null

# Your plates: a table (CSV, TSV, xlsx, Parquet) with `name`, `file` or `url`, and optionally
# `source` (the book), `credit` and `licence`. Or a folder whose file or subfolder names hold the
# species.
illustrations:
  path: null  # A table, a folder or a book. With null, there is none.
  root: null  # Where a table's files are. Null is the table's own folder.
  more: []  # Further tables or folders. A table's files are in its own folder.
  # Your tables' headers, where they are not plain: {file: Negative, name: Determination}
  columns: {}
  decisions: []  # Tables exported by the review page. They add training plates only.
  decided_scans: []  # Folders in which to look for decided scans that have moved.

taxonomy:
  backbone: null  # GBIF's backbone.zip. Or leave it null and set `gbif.use`.
  corrections: null  # Your table of `name` (or `file`) and `correction`. It overrides any match.
  follow_synonyms: true  # False keeps only plates with an accepted name, as the paper does.
  # Other plates (`file, name, printed_name`) on which to try the inference of old names.
  printed_names: null

# Photographs of species, given like the illustrations.
photographs:
  path: null  # A table, a folder or a book. With null, there is none.
  root: null  # Where a table's files are. Null is the table's own folder.
  more: []  # Further tables or folders. A table's files are in its own folder.
  # Your tables' headers, where they are not plain: {file: Negative, name: Determination}
  columns: {}

# With neither `vectors` nor `folder`, text is switched off.
text:
  vectors: null  # Word vectors from GloVe or word2vec, as text, .bin or .gz.
  folder: null  # Or a folder of .txt and .txt.gz files to train them on.
  exclude: []  # File names to leave out, as patterns. List the illustrations' own books here.
  dimensions: 300
  epochs: 10
  min_count: 1  # How often a species must be named to get a vector.

# An independent collection, named or not: either a `path` or a `source`.
verification:
  path: null  # A table, a folder or a book. With null, there is none.
  root: null  # Where a table's files are. Null is the table's own folder.
  more: []  # Further tables or folders. A table's files are in its own folder.
  # Your tables' headers, where they are not plain: {file: Negative, name: Determination}
  columns: {}
  source: null  # A book of the illustrations, which is then left out in a run of its own.

split:
  # Each seed halves the one-plate species into validation and test. The first is the main split.
  seeds: [0, 1, 2, 3, 4]
  seen_share: 0.2  # The share of training plates held out as seen test cases, in runs of their own.

# Only encoders that a model names are run. `inception` is an ImageNet stand-in for the paper's
# iNaturalist weights, which zice.yaml uses. `image_text` sees images and reads names; give it
# another open_clip model to try BioCLIP. `dinov2` and `fast` read no names.
#
# Each encoder takes:
#   model: ...  # A Hugging Face repository, perhaps with `@REVISION`, or a local folder.
#   library: timm  # Or transformers, open_clip.
#   # `whole` trims the margins and keeps the aspect ratio, `crops` takes the paper's ten, and
#   # `native` is the model's own resizing and cropping.
#   view: whole
#   patches: 144  # The size of the whole view, for timm's vision transformers.
#   # On a CPU, `auto` is int8 for SigLIP, and else bfloat16 where the CPU has it. On a GPU it is
#   # float16. Or float32, bfloat16.
#   precision: auto
#   whiten_paper: true  # Make the paper white in the whole view.
#   head: false  # Keep the model's last linear layer.
#   # How an open_clip model is told a name. `{lineage}` is the ranks in a row.
#   prompt: 'an illustration of {english} ({latin})'
encoders:
  inception: {model: timm/inception_v3.tv_in1k, view: crops}
  image_text: {model: timm/ViT-B-16-SigLIP2@eee10eff6dd8cabae2d7f379d4e8cfcd352030aa, library: open_clip}
  dinov2: {model: timm/vit_base_patch14_reg4_dinov2.lvd142m}
  fast: {model: timm/vit_small_patch14_reg4_dinov2.lvd142m, patches: 121}

# On a cluster: how many jobs encode the collection. Scans to label have `labelling.shards`.
shards: 1

# Whether the jobs that encode images or scans ask for a GPU.
gpu: false

# The prototypical networks, here and in a benchmark. A model's own `training` overrides these.
training:
  seeds: 5
  dimensions: 1024
  # Classes in an episode. An epoch has as many episodes as it takes to match the training plates.
  ways: 50
  learning_rate: 0.0001
  weight_decay: 1.0e-05
  plateau_epochs: 10  # Epochs without a better validation loss before the rate is halved.
  patience: 20  # Such epochs before training stops.
  max_epochs: 300
  tuned: false  # Take the learning rate and weight decay from the target `tune`.

# Add an entry to train one more model. Every study needs `paper`, `best` and `majority`. `strict`
# is `best` without names, and `names_only` is the untrained image-text model. Those from
# `hierarchy` to `fused_hpl` are the paper's Table 4, and the `tree_` ones are the steps from
# `paper` to `best`. The last four are classical methods (docs/visen.md), whose lists of values are
# grids, searched on validation.
#
# Each model takes:
#   method: ...  # One of prototypical, tree, names, majority, eszsl, sae, sync and cdl.
#   encoder: inception  # A name from `encoders`.
#   # Any of hierarchy, text, photographs, and names. A tree whose encoder is not an open_clip model
#   # goes without names.
#   sources: [hierarchy]
#   shuffle_labels: false  # A control, which should fall to chance.
#
# `prototypical` also takes:
#   fusion: fused  # Or concatenated.
#   hierarchical_loss: false
#   training: ...  # Any settings of `training`, for this model alone.
#
# `tree` also takes:
#   shrinkage: 0.6  # Of the within-family covariance towards the identity.
#   # Of each rank around its parent, from phylum to species.
#   variances: [0.6, 0.6, 0.6, 0.6, 0.6, 0.6]
#   align_photographs: true  # Map photographs towards plates, by the species that have both.
#   stacking: true  # Weigh the evidence out of fold. False scores by one cosine.
#   coarse_labels: true  # Learn from plates named only to a genus or above.
#
# Each classical method also takes:
#   centre: [true]  # Take the training mean off the features.
#
# `eszsl` also takes:
#   feature_penalty: [0.01, 0.1, 1, 10, 100, 1000]
#   class_penalty: [0.001, 0.01, 0.1, 1, 10, 100]
#
# `sae` also takes:
#   direction: [encoder, decoder]  # Compare among class vectors, or among image features.
#   encoder_weight: [0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000]  # The paper's lambda.
#
# `sync` also takes:
#   loss: one_vs_other  # Or crammer_singer, structured.
#   penalty: [0.01, 0.001, 0.0001, 1.0e-05]
#   sharpness: [0.03125, 0.125, 0.5, 2, 8]  # Higher values borrow from fewer classes.
#   iterations: 30  # Of L-BFGS, for each penalty.
#
# `cdl` also takes:
#   spaces: [v, a, l, v+a, a+l, v+l, v+a+l]  # Visual, attribute and latent.
#   semantic_weight: [0.01, 0.1, 1]  # Lambda.
#   unseen_weight: [0.1]  # Alpha.
#   image_weight: [1]  # Beta.
#   code_penalty: [0.01, 0.1]  # Gamma.
#   iterations: [1, 3, 10]
#   most_atoms: 400  # One atom for each seen class, up to this many.
models:
  paper: {method: prototypical, sources: [hierarchy, photographs], hierarchical_loss: true}
  best: {method: tree, encoder: image_text, sources: [hierarchy, text, photographs, names]}
  strict: {method: tree, encoder: image_text, sources: [hierarchy, text, photographs]}
  names_only: {method: names}
  majority: {method: majority}
  hierarchy: {method: prototypical, sources: [hierarchy]}
  text: {method: prototypical, sources: [text]}
  photographs: {method: prototypical, sources: [photographs]}
  hierarchy_text: {method: prototypical, sources: [hierarchy, text]}
  hierarchy_photographs: {method: prototypical, sources: [hierarchy, photographs]}
  text_photographs: {method: prototypical, sources: [text, photographs]}
  fused: {method: prototypical, sources: [hierarchy, text, photographs]}
  concatenated: {method: prototypical, sources: [hierarchy, text, photographs], fusion: concatenated}
  fused_hpl: {method: prototypical, sources: [hierarchy, text, photographs], hierarchical_loss: true}
  tree_inception: {method: tree, encoder: inception, sources: [hierarchy], stacking: false}
  tree_image_text: {method: tree, encoder: image_text, sources: [hierarchy], stacking: false}
  tree_stacked: {method: tree, encoder: image_text, sources: [hierarchy]}
  tree_photographs: {method: tree, encoder: image_text, sources: [hierarchy, photographs], align_photographs: false}
  tree_aligned: {method: tree, encoder: image_text, sources: [hierarchy, photographs]}
  sae: {method: sae, encoder: image_text}
  sync: {method: sync, encoder: image_text}
  cdl: {method: cdl, encoder: image_text}
  eszsl: {method: eszsl, encoder: image_text}

study:
  # Models that, like `paper`, `best`, `strict` and `names_only`, get every split, held-out seen
  # plates and safe answers.
  in_depth: []
  each_source: [best]  # Models that are also fitted without each source (book) in turn.
  tsne_iterations: 1000  # The paper has 5000.
  tsne_perplexity: 30  # The paper has 100.
  tuning_trials: 20

# The model to label with, in results/NAME/model. The study's figures never include it.
saved_model:
  # The model that your plates add to: `starter`, a model folder, or null for none. It must have the
  # encoder of `best`; with another encoder, the starter is left out.
  start_from: starter
  # Choose among tens of thousands of the backbone's species, not only the pictured ones. The
  # starter does so already. Their names take from 15 minutes to an hour to encode, once.
  wide_candidates: false
  # A folder or table of images without an animal, such as plants and maps, to learn from.
  not_animals: null

labelling:
  # Folders, files, books or catalogues for `all` to label, into results/NAME/labels/. With no
  # illustrations, the run does only this.
  scans: []
  # A saved model's folder to label with. Null is the model that this run fits on your
  # illustrations, or the starter if there are none.
  model: null
  # On a cluster: how many jobs share the scans. A new number encodes and fits nothing again.
  shards: 1
  columns: {}  # The catalogues' headers, as for a collection.
  whole: false  # Take each scan for one upright figure, with no text.
  reliability: 0.9  # How often a safe answer must be right, at each rank.
  top: 5  # This and the next two are as the options of `zice label`.
  within: null
  candidates: null

# What GBIF needs to know of the Darwin Core archive of those labels (docs/publishing.md).
publication:
  title: null
  publisher: null  # The institution that publishes the records.
  licence: null  # Of the records, not of the images: CC0, CC-BY or CC-BY-NC.
  # `NAME <ADDRESS>`, with an email address. GBIF cites this person as the dataset's author.
  contact: null
  description: null  # A paragraph on the collection. It is optional.

# Replaces the same settings of `training` in the demo, to keep it quick.
demo:
  seeds: 2
  dimensions: 256

# --- Live sources (docs/sources.md), which are all off until switched on --------------------------

# Your e-mail address or user page, sent in the User-Agent. Wikimedia requires it.
contact: null

commons:
  category: null  # List this category of Wikimedia Commons as illustrations.
  depth: 20  # Levels of subcategories to enter.
  width: 960  # Of thumbnails: 250, 330, 500, 960, 1280, 1920 or 3840.
  api: 'https://commons.wikimedia.org/w/api.php'

# Used where `taxonomy.backbone` is not given.
gbif:
  use: null  # `dump` downloads the backbone, and `api` asks about each name.
  release: '2023-08-28'  # Of the dump: a folder under `dumps`, or current.
  dumps: 'https://hosted-datasets.gbif.org/datasets/backbone'
  # For the API: the backbone. The Catalogue of Life is 7ddf754f-d193-4cc9-b351-99906754a03b.
  checklist: d7dddbf4-2cf0-4f39-9b2a-bb099caae36c
  api: 'https://api.gbif.org/v2'

# Photographs of each illustrated species, in addition to `photographs.path`.
inaturalist:
  use: false
  per_species: 3  # At most 20.
  licences: [cc0, cc-by, cc-by-sa]  # Also cc-by-nd, cc-by-nc, cc-by-nc-sa and cc-by-nc-nd.
  api: 'https://api.inaturalist.org/v1'

# The paper's photographs. For non-commercial research only.
inaturalist2018:
  use: false
  path: null  # The unpacked folder or train_val2018.tar.gz. Without it, 120 GB are streamed.
  per_species: 20
  url: 'https://ml-inat-competition-datasets.s3.amazonaws.com/2018'
  # Giving any replaces them all.
  md5:
    train2018.json.tar.gz: bfa29d89d629cbf04d826a720c0a68b0
    val2018.json.tar.gz: f2ed8bfe3e9901cdefceb4e53cd3775d

# Text from the Biodiversity Heritage Library, where neither `text.vectors` nor `text.folder` is
# given.
bhl:
  use: false
  pages_per_species: 10
  languages: [ENG]  # MARC codes.
  url: 'https://bhl-open-data.s3.amazonaws.com'
  page_prefix: 'ocr/item-{item:06d}/item-{item:06d}-{page:08d}-'  # How a page's key starts.

http:
  timeout: 60  # Seconds of silence.
  attempts: 6  # For each request that meets a transient failure.
  backoff: 2  # Seconds before the second attempt. It doubles, up to 60.
  longest_wait: 3600  # A longer Retry-After, in seconds, stops the stage.
  failure_share: 0.05  # A stage stops when more of its files fail, and more than five.
  largest_mb: 500  # For one image or reply.
  connections: 4  # To a host with no limit of its own.
  # By host: {example.org: {connections: 2, per_minute: 60, per_day: 5000, megabits: 10}}
  limits: {}

# Fetch again what was fetched before a moment in the past, such as "2026-05-01 14:30".
refresh:
  commons: null  # The listing.
  gbif: null
  inaturalist: null  # The lists of photographs.
  inaturalist2018: null
  bhl: null
  images: null  # Plates and photographs that have a `url`.
  weights: null  # Checkpoints that have an address.

# --- VisEn and the attribute benchmarks (docs/visen.md) -------------------------------------------

# Study an attribute benchmark instead of a collection. See workflow/configs/cub.yaml.
benchmark:
  dataset: null  # Either cub or awa2.
  folder: null  # Holds CUB_200_2011/ and attributes.txt, or Animals_with_Attributes2/.
  proposed: null  # Holds Xian et al.'s att_splits.mat, and perhaps res101.mat.
  standard: null  # Holds the standard split's testclasses.txt.
  # Where a folder above is downloaded from, if it is null and needed.
  archives:
    cub: 'https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz'
    awa2: 'https://cvml.ista.ac.at/AwA2/AwA2-data.zip'
    proposed: 'https://datasets.d2.mpi-inf.mpg.de/xian/xlsa17.zip'
    standard: 'https://datasets.d2.mpi-inf.mpg.de/xian/standard_split.zip'
  splits: [proposed]  # Also standard and random. The first is the main one.
  seed: 0  # Draws the random split, and validation classes where a split names none.
  features: [res101]  # res101, or names from `encoders` or `ready_features`. A+B joins two.
  ready_features: {}  # NAME: a file in the format of res101.mat.
  sources: [attributes]  # Class vectors: attributes, or names from `class_vectors`.
  attribute_power: 1  # Attribute values are raised to this power. The standard protocol has 1.
  class_vectors: {}  # hierarchy, text, photographs or names: a table of `name` and numbers.
  # What the captioner is told.
  supervision:
    level: class  # Or image (CUB only): present if any annotator marked it.
    threshold: 0  # For `class`: absent where the class's value is from 0 to this.
  # As in `models`, but each runs on every entry of `features`. Giving any replaces them all, so a
  # deleted line drops its method. To drop one from another file, set it to null.
  methods:
    eszsl: {method: eszsl, centre: [false, true]}
    sae_encoder: {method: sae, centre: [false, true], direction: [encoder]}
    sae_decoder: {method: sae, centre: [false, true], direction: [decoder]}
    sync_ovo: {method: sync, centre: [false, true]}
    sync_cs: {method: sync, centre: [false, true], loss: crammer_singer}
    sync_struct: {method: sync, centre: [false, true], loss: structured}
    cdl: {method: cdl, centre: [false, true]}

# VisEn's captioner. It is trained only if an encoder in use has `model: captioner`. That encoder
# gives the linear layer's output with `head: true`, and otherwise the trunk's.
captioner:
  model: timm/resnet152.tv_in1k  # The CNN to start from: on Hugging Face, or a timm folder.
  dimensions: 256  # Of the linear layer and the LSTM.
  frozen_stages: 0  # Of a ResNet's four. Three suits a CPU.
  augment: true  # Random crops and mirrors. With false, frozen stages are computed only once.
  epochs: 20
  batch_size: 32
  learning_rate: 0.003  # Of the linear layer and the LSTM.
  trunk_learning_rate: 3.0e-05
  seed: 0
