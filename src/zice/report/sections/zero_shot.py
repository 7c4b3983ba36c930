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
FUSION_NOTE = (
    "These two are nearly the same model. One linear layer on concatenated embeddings is a sum of "
    "one linear map for each, which is the paper's formula 2 for fused prototypes. Only the scale "
    "of the starting weights and the biases differ. A fused prototype has a bias for each "
    "embedding that covers the species, and a concatenated one has a single bias. Any difference "
    "in the table comes from those and from chance, not from a richer way to combine embeddings."
)


def comparison_section(results: Results) -> Section:
    means, spread = results.by_model("zsl", first_split=True)
    quoted = headed(published("table4"))

    def table(name: str, caption: str, models: list[str], tested: bool) -> Table:
        bold = headed(marks(results, models)) if tested else None
        name, caption, values = f"table4-{name}", f"Table 4. {caption}", headed(means, models)
        return Table(name, caption, values, spread=headed(spread), quoted=quoted, bold=bold)

    blocks: list[Block] = [
        "Accuracy in % on the first split, with its test species as the candidates: the mean and "
        "standard deviation over the seeds. Genus, family and order are the paper's @1, @2 and @3. "
        "A figure is bold if no other model in its table is significantly ahead of it (p < 0.05), "
        "by a paired t-test on each plate's mean over the seeds."
    ]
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
        "Over 6,000 random episodes of 50 test species (or all, if there are fewer), `paper` is"
        f" right {episodes['paper']:.1f}% of the time and `best` {episodes['best']:.1f}%. The paper"
        f" reports {published('fifty_way')['top1']['paper']}%."
    )
    models = results.config.active_models
    validation = results.by_model("validation", first_split=True)[0]["top1"]
    every = headed(means, models).assign(**{"Validation top-1": validation})
    every["What it is"] = [describe(results.config.models[model]) for model in models]
    blocks.append(Table("all-models", "Every configured model on the first split.", every))
    return Section("Tasks 2 to 4: embeddings, fusion and loss", blocks)


def final_section(results: Results) -> Section:
    by_phylum = results.by_subset("paper", "zsl", "phylum:", first_split=True)
    plates = results.dataset.plates.fillna({"phylum": "Animalia"})
    counts = pd.crosstab(plates["phylum"], plates["split"])[["train", "test"]]
    by_phylum = by_phylum.loc[counts["train"][by_phylum.index].sort_values(ascending=False).index]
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
            "Table 5. `paper` by phylum, in %. Ours is the mean of the seeds; the paper's is its "
            "best network, and its figures for the ranks are moved to where they belong.",
            table.rename_axis("Phylum"),
            quoted=headed(published("table5")),
        ),
        Table(
            "table6",
            "Table 6. Generalised zero-shot: the same test plates, with all species as candidates.",
            headed(means, ["paper", "best", "majority"]),
            spread=headed(spread),
            quoted=headed(published("table6")),
        ),
        shortlists(results, "paper", "figure8", "Figure 8."),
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
