"""Tasks 2 to 5: the paper's Tables 4, 5 and 6, and Figure 8."""

import pandas as pd

from zice.config.models import Method, Prototypical
from zice.report.claims import marks, significance_table
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.pictures import shortlists
from zice.report.published import published
from zice.report.results import Results, headed

COMPARISONS = {
    "sources": (
        "Task 2: each combination of class embeddings, as fused prototypes.",
        [
            "hierarchy",
            "text",
            "photographs",
            "hierarchy_text",
            "hierarchy_photographs",
            "text_photographs",
            "fused",
        ],
    ),
    "fusion": (
        "Task 3: concatenated embeddings against fused prototypes, with all three.",
        ["concatenated", "fused"],
    ),
    "loss": (
        "Task 4: without and with the hierarchical prototype loss (HPL).",
        ["fused", "fused_hpl"],
    ),
}
TERMS = (
    "The paper's network turns each species' embeddings into a **prototype**, a point near which "
    "its plates should fall. **Fused** prototypes add up one map for each embedding, whereas "
    "**concatenated** embeddings are joined end to end and share one. The **hierarchical prototype "
    "loss** (HPL) also rewards the right genus, family and so on in training.",
    "Each network is trained from several random starts, or **seeds**, and a figure is their mean. "
    "The columns Genus, Family and Order say how often the first guess is in the right one. They "
    "are the paper's @1, @2 and @3.",
)
BOLD = (
    "A figure is bold if no other model here is significantly ahead of it (paired t-test on the "
    "plates, p < 0.05)."
)
FUSION_NOTE = (
    "These two are nearly the same model. One linear layer on concatenated embeddings is a sum of "
    "one linear map for each, which is the paper's formula 2 for fused prototypes. Only the scale "
    "of the starting weights and the biases differ. A fused prototype has a bias for each "
    "embedding that covers the species, and a concatenated one has a single bias. Any difference "
    "in the table comes from those and from chance, not from a richer way to combine embeddings."
)


PHYLA = (
    "A phylum with few test plates says little, and so does the mean of phyla. Ours is the mean of "
    "the seeds and the paper's is its best network, with its figures for the ranks moved to where "
    "they belong."
)
METHODS = (
    "The last column gives the method, the encoder and the embeddings. `prototypical` is the "
    "paper's network and `tree` is ZICE's own method. ESZSL, SAE, SynC and CDL are classical "
    "zero-shot methods, which `docs/visen.md` describes."
)


def comparison_section(results: Results) -> Section:
    means, spread = results.by_model("zsl", first_split=True)
    quoted = headed(published("table4"))

    def table(name: str, caption: str, models: list[str], tested: bool) -> Table:
        bold = headed(marks(results, models)) if tested else None
        return Table(
            f"table4-{name}",
            f"{caption} In %, on the first split, with its test species as the candidates.",
            headed(means, models),
            spread=headed(spread),
            quoted=quoted,
            bold=bold,
            in_paper="Table 4",
            notes=BOLD if tested else "",
        )

    blocks: list[Block] = [*TERMS]
    for name, (caption, models) in COMPARISONS.items():
        if len(present := [model for model in models if model in means.index]) > 1:
            blocks.append(table(name, caption, present, tested=True))
            if name == "fusion":
                blocks.append(FUSION_NOTE)
        else:
            blocks.append(f"{caption} Not run, since an embedding or a model is switched off.")
    caption = "The final model, and the majority guess."
    blocks.append(table("final", caption, ["paper", "majority"], tested=False))
    if tests := significance_table(results):
        blocks.append(tests)
    episodes = results.by_model("50way", first_split=True)[0]["top1"]
    blocks.append(
        "With only 50 test species as candidates (or all, if fewer), drawn 6,000 times from the "
        f"first split, `paper` is right {episodes['paper']:.1f}% of the time and `best` "
        f"{episodes['best']:.1f}%. The paper reports {published('fifty_way')['top1']['paper']}%."
    )
    models = results.config.active_models
    validation = results.by_model("validation", first_split=True)[0]["top1"]
    every = headed(means, models).assign(**{"Validation top-1": validation})
    every["What it is"] = [describe(results.config.models[model]) for model in models]
    caption = "Every configured model. In %, on the first split."
    blocks.append(Table("all-models", caption, every, notes=METHODS))
    return Section("Tasks 2 to 4: embeddings, fusion and loss", blocks)


def final_section(results: Results) -> Section:
    by_phylum = results.by_subset("paper", "zsl", "phylum:", first_split=True)
    plates = results.dataset.plates.fillna({"phylum": "Animalia"})
    counts = pd.crosstab(plates["phylum"], plates["split"])[["train", "test"]]
    counts = counts[counts.any(axis=1)]
    by_phylum = by_phylum.reindex(counts["train"].sort_values(ascending=False, kind="stable").index)
    overall = results.by_model("zsl", first_split=True)[0].loc["paper"]
    rows = pd.concat(
        [by_phylum, pd.DataFrame({"Mean of phyla": by_phylum.mean(), "All plates": overall}).T]
    )
    counts.loc["All plates"] = counts.sum()
    counts = counts.set_axis(["Train plates", "Test plates"], axis=1).astype("Int64")
    table = counts.reindex(rows.index).join(headed(rows))
    means, spread = results.by_model("gzsl", first_split=True)
    blocks: list[Block] = [
        Table(
            "table5",
            "`paper` by phylum. In %, on the first split.",
            table.rename_axis("Phylum"),
            quoted=headed(published("table5")),
            in_paper="Table 5",
            notes=PHYLA,
        ),
        Table(
            "table6",
            "Generalised zero-shot, in which seen species are candidates too. In %, on the first "
            "split.",
            headed(means, ["paper", "best", "majority"]),
            spread=headed(spread),
            quoted=headed(published("table6")),
            in_paper="Table 6",
        ),
        shortlists(results, "paper", "figure8", in_paper="Figure 8"),
    ]
    return Section("Task 5: the paper's final model", blocks)


def describe(settings: Method) -> str:
    if settings.method == "majority":
        return "ignores the image"
    parts = [settings.method, settings.encoder, " + ".join(settings.sources)]
    if isinstance(settings, Prototypical):
        if len(settings.sources) > 1:
            parts.append(settings.fusion)
        if settings.hierarchical_loss:
            parts.append("HPL")
    if settings.shuffle_labels:
        parts.append("shuffled labels")
    return ", ".join(parts)
