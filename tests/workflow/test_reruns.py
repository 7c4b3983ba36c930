"""What reruns after each kind of change, and that the result is the one a clean run gives."""

import os
import shutil
import zipfile

import pandas as pd
import pytest
from workflows import ROOT, change_config, newly_embedded, planned_jobs, snakemake

from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded

METRICS = "results/museum/metrics.parquet"
NETWORKS = ("paper", "hierarchy_text")


def fitted(*models):
    """The jobs that follow from fitting some models again."""
    return {f"{stage}-{model}" for stage in ("train", "evaluate") for model in models} | {
        "metrics",
        "report",
    }


def test_nothing_reruns_when_files_are_only_touched(run_copy):
    for file in (run_copy / "data").rglob("*"):
        file.touch()
    assert planned_jobs(run_copy, "all") == set()
    assert "Nothing to be done" in snakemake(run_copy, "all").stdout


def test_a_training_setting(run_copy):
    change_config(run_copy, training={"weight_decay": 0.001})
    assert planned_jobs(run_copy, "all") == fitted(*NETWORKS) | {"shift", "dataset"}


def test_a_new_model(run_copy):
    change_config(run_copy, models={"mine": {"method": "tree", "shrinkage": 0.9}})
    assert planned_jobs(run_copy, "all") == fitted("mine") | {"dataset"}


def test_new_word_vectors(run_copy):
    (run_copy / "data/vectors.txt").write_text("Corvus_corax 1 2 3\n")
    change_config(run_copy, text={"folder": None, "vectors": "vectors.txt"})
    from_best = {"mislabels", "shift"}  # the saved model uses no text
    assert planned_jobs(run_copy, "all") == fitted("best", "hierarchy_text") | from_best | {
        "text",
        "dataset",
    }


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("models/prototypical/losses.py", fitted(*NETWORKS) | {"shift"}),
        ("report/sections/findings.py", {"report"}),
        ("report/html/assets/page/page.html", {"report"}),
        ("cli/label.py", set()),
    ],
)
def test_an_edit_to_the_code(run_copy, tmp_path, file, expected):
    shutil.copytree(ROOT / "src", tmp_path / "src")
    with (tmp_path / "src/zice" / file).open("a") as source:
        source.write("\nEDITED = True\n")
    assert planned_jobs(run_copy, "all", env={"PYTHONPATH": str(tmp_path / "src")}) == expected


def test_a_corrected_name_and_a_new_backbone_embed_nothing(run_copy):
    (run_copy / "data/corrections.csv").write_text("name,correction\nPica pica,Corvus corax\n")
    with zipfile.ZipFile(run_copy / "data/backbone.zip") as old:
        taxa = old.read("Taxon.tsv").replace(b"Alcidae", b"Alcinae")
    with zipfile.ZipFile(run_copy / "data/backbone.zip", "w") as new:
        new.writestr("Taxon.tsv", taxa)
    assert not any(job.startswith(("inspect", "download")) for job in planned_jobs(run_copy, "all"))
    snakemake(run_copy, "results/museum/dataset/features/inception/illustrations.npy")
    classes = pd.read_parquet(run_copy / "results/museum/dataset/classes.parquet")
    assert "Pica pica" not in set(classes["species"]) and "Alcinae" in set(classes["family"])
    assert newly_embedded(run_copy) == 0


def test_changed_scans_alone_are_embedded_and_equal_a_clean_run_on_one_core(run_copy, tmp_path):
    data, table = run_copy / "data", pd.read_csv(run_copy / "data/illustrations.csv")
    added = [
        {"file": f"new{n}.png", "name": lineage[-1]}
        for n, lineage in enumerate(demo_lineages()[:10])
    ]
    replaced = table.query("name == 'Homarus gammarus'")["file"].iloc[0]
    for number, file in enumerate([replaced, *(row["file"] for row in added)]):
        draw_animal(Traits.of(demo_lineages()[number]), (255, 255, 255), seeded(file)).save(
            data / file
        )
    os.utime(data / replaced, (0, 0))
    # Most species go, which also keeps the clean run short.
    kept = [lineage[-1] for lineage in demo_lineages()[::4]] + ["Homarus gammarus"]
    table = pd.concat([table[table["name"].isin(kept)], table.tail(1), pd.DataFrame(added)])
    table.to_csv(data / "illustrations.csv", index=False)
    photographs = pd.read_csv(data / "photographs.csv")
    photographs[photographs["name"].isin(kept)].to_csv(data / "photographs.csv", index=False)
    snakemake(run_copy, METRICS)
    assert newly_embedded(run_copy) == 11

    clean = shutil.copytree(
        run_copy,
        tmp_path / "clean",
        ignore=shutil.ignore_patterns("results", "cache", ".snakemake"),
    )
    snakemake(clean, METRICS, cores=1)
    pd.testing.assert_frame_equal(
        pd.read_parquet(run_copy / METRICS), pd.read_parquet(clean / METRICS)
    )


def test_a_scan_replaced_by_an_older_file_is_noticed(run_copy):
    scan = next((run_copy / "data/scans").iterdir())
    shutil.copyfile(next((run_copy / "data/plates").iterdir()), scan)
    os.utime(scan, (0, 0))
    assert planned_jobs(run_copy, "all") == {"list_scans", "label", "export"}


def test_a_replaced_plate_is_noticed_when_stages_run_one_by_one(run_copy):
    first, second = sorted((run_copy / "data/plates").iterdir())[:2]
    shutil.copyfile(first, second)
    snakemake(run_copy, "downloads")
    assert planned_jobs(run_copy, "crops") == {"inspect_images-illustrations"}
