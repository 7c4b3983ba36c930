# ZICE: from named illustrations to a dataset, a study and a model. Settings: config.yaml.

from snakemake.utils import min_version

min_version("9.27")


# What all pipelines share.
include: "workflow/helpers/stage.smk"
include: "workflow/helpers/ownership.smk"
include: "workflow/helpers/fetching.smk"
include: "workflow/helpers/messages.smk"
include: "workflow/rules/weights.smk"
include: "workflow/rules/visen/captioner.smk"


if CONFIG.is_attribute_set:

    # An attribute set: CUB or AWA2.
    include: "workflow/rules/visen/helpers.smk"
    include: "workflow/rules/visen/dataset.smk"
    include: "workflow/rules/visen/features.smk"
    include: "workflow/rules/visen/study.smk"

    TARGETS = attribute_set_targets()

elif CONFIG.only_labels:

    # Scans alone, for the starter or another saved model to label.
    include: "workflow/helpers/scans.smk"
    include: "workflow/rules/labelling.smk"

    TARGETS = rules.export.output

else:

    # A collection of illustrations.
    include: "workflow/helpers/scans.smk"
    include: "workflow/helpers/sources.smk"
    include: "workflow/helpers/study.smk"
    include: "workflow/rules/demo.smk"
    include: "workflow/rules/live.smk"
    include: "workflow/rules/catalogue.smk"
    include: "workflow/rules/taxonomy.smk"
    include: "workflow/rules/dataset.smk"
    include: "workflow/rules/features.smk"
    include: "workflow/rules/visen/lineage.smk"
    include: "workflow/rules/embeddings.smk"
    include: "workflow/rules/old_names.smk"
    include: "workflow/rules/study.smk"
    include: "workflow/rules/model.smk"
    include: "workflow/rules/report.smk"
    include: "workflow/rules/targets.smk"

    if CONFIG.labelling.scans:

        include: "workflow/rules/labelling.smk"

    TARGETS = collection_targets()


rule all:
    default_target: True
    input:
        TARGETS,
