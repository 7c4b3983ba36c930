"""The attribute sets' workflow from end to end, on small files in the official formats."""

import io
import shutil
import tarfile

import attribute_set_files as files
import numpy as np
import pandas as pd
import pytest
from loopback.server import Server
from printing import check_printed, compiled
from workflows import ROOT, planned_jobs, snakemake, write_config

from zice.config.live import NetworkSettings
from zice.config.loading import load_config, read_layer
from zice.errors import ZiceError
from zice.visen.data.archives import unpack
from zice.visen.report.mosaic import grid_places
from zice.visen.report.sections import readable


@pytest.fixture
def server(tmp_path):
    """A folder, and the address that serves it."""
    (folder := tmp_path / "served").mkdir()
    with Server(lambda path, _: (folder / path.lstrip("/")).read_bytes()) as http:
        yield folder, http.url


def test_cub_trains_a_captioner_and_reports(tmp_path, page):
    files.write_cub(tmp_path / "cub")
    files.write_proposed(tmp_path / "xlsa17/proposed/CUB", "cub")
    files.write_standard(tmp_path / "xlsa17/standard/CUB", "cub")
    next(tmp_path.glob("cub/*/images/015*/*")).unlink()
    config, resnet = dict(read_layer(ROOT / "workflow/configs/cub.yaml")), "resnet"
    files.write_tiny_resnet(tmp_path / resnet)
    config["cache"], config["encoders"]["resnet"]["model"] = "cache", resnet
    config["captioner"] |= {"model": resnet, "epochs": 2, "dimensions": 16}
    config["benchmark"] |= {
        "splits": ["proposed"],
        "features": ["resnet", "resnet+visen"],
        "supervision": {"level": "image"},
    }
    write_config(tmp_path, config)
    snakemake(tmp_path, "all")

    out = tmp_path / "results/cub"
    table = pd.read_parquet(out / "dataset/images.parquet").merge(
        pd.read_parquet(out / "dataset/roles.parquet")
    )
    for part, roles in (
        ("tuning", {"train"}),
        ("final", {"train", "validation_seen", "validation"}),
    ):
        learnt = pd.read_parquet(out / f"captioners/proposed-{part}/images.parquet")
        assert set(learnt["digest"]) == set(table["digest"][table["role"].isin(roles)])
    metrics = pd.read_parquet(out / "metrics.parquet").query("subset == 'all' and setting == 'zsl'")
    assert len(metrics) == 7 * 2 + 1
    assert (
        dict(zip(metrics["features"], metrics["dimensions"], strict=True))["resnet+visen"]
        == 32 + 16
    )

    html = (out / "report.html").read_text()
    for text in ("89 of 90 images", "VisEn captioner (quoted)", "figure3_visen", "figure3_resnet"):
        assert text in html
    tables = [out / f"report/table{number}.tex" for number in range(1, 6)]
    assert compiled(tables, tmp_path).count("Rows marked (quoted)") == 5
    page.goto((out / "report.html").as_uri())
    assert page.inner_text("#table1 figcaption").startswith("Table 4 (after the paper's Table 1)")
    links = page.locator(".files a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert {out / link for link in links} == set((out / "report").glob("[!.]*"))
    check_printed(page, tmp_path)
    table1 = pd.read_csv(out / "report/table1.csv", index_col=0)
    absent = 100 * (1 - files.BITS[files.LABELS[:-1]][-23:].mean())
    assert table1.loc["All absent", "Unseen classes"] == pytest.approx(absent)

    assert not planned_jobs(tmp_path, "all")


def test_awa2_runs_on_downloaded_ready_features(tmp_path, server):
    served, address = server
    files.write_proposed(tmp_path / "a/xlsa17/data/AWA2", "awa2")
    files.write_proposed(tmp_path / "a/xlsa17/data/CUB", "cub")
    files.write_standard(tmp_path / "b/standard_split/AWA2", "awa2")
    for name in "ab":
        shutil.make_archive(served / name, "zip", tmp_path / name)
    training = {"dimensions": 16, "max_epochs": 60, "learning_rate": 0.03}
    config = dict(read_layer(ROOT / "workflow/configs/awa2.yaml"), cache="cache")
    config["benchmark"] |= {
        "features": ["res101"],
        "splits": ["standard", "proposed"],
        "archives": {"proposed": f"{address}/a.zip", "standard": f"{address}/b.zip"},
        "methods": {
            "sae": {"method": "sae", "direction": ["decoder"]},
            "network": {"method": "prototypical", "training": training},
        },
    }
    write_config(tmp_path, config)
    snakemake(tmp_path, "all")

    out = tmp_path / "results/awa2"
    top1 = pd.read_parquet(out / "metrics.parquet").query("setting == 'zsl'")
    assert set(top1["model"]) == {"sae-res101", "network-res101", "best"}
    assert top1["value"].min() > 60
    assert "partial copy" not in (out / "report.html").read_text()
    assert not (out / "archives/proposed/xlsa17/data/CUB").exists()


def test_a_tar_archive_unpacks_only_into_its_folder(tmp_path, server):
    (served, address), network = server, NetworkSettings(cache=tmp_path / "cache")
    shutil.make_archive(served / "cub", "gztar", files.write_cub(tmp_path / "cub"))
    unpack(f"{address}/cub.tar.gz", "", tmp_path / "out", network)
    assert len(list(tmp_path.glob("out/CUB_200_2011/images/*/*.jpg"))) == 90
    with pytest.raises(ZiceError, match="does not hold the folder xlsa17"):
        unpack(f"{address}/cub.tar.gz", "xlsa17/", tmp_path / "out", network)
    with tarfile.open(served / "bad.tgz", "w:gz") as tar:
        tar.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    with pytest.raises(ZiceError, match="cannot be unpacked"):
        unpack(f"{address}/bad.tgz", "", tmp_path / "out", network)
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": ["googlenet"]}, "`googlenet` is not"),
        ({"dataset": "awa2", "supervision": {"level": "image"}}, "AWA2 has no attributes"),
        ({"sources": ["text"]}, "a table for the source `text`"),
        ({"splits": ["random", "random"]}, "twice"),
    ],
)
def test_impossible_settings_are_explained(settings, message):
    with pytest.raises(ZiceError, match=message):
        load_config({"benchmark": {"dataset": "cub"} | settings})


def test_the_mosaic_hides_no_image_and_keeps_clusters_apart():
    points = np.random.default_rng(0).normal(size=(24, 2))
    points[12:, 0] += 20
    places = grid_places(points, 6, 4)
    assert len(np.unique(places, axis=0)) == 24
    assert places[:12, 0].max() < places[12:, 0].min()


def test_captions_read_as_phrases():
    caption = "has_eye_color::red; has_eye_color::buff; has_size::small"
    assert readable(caption) == "eye color red, buff; size small"
    assert readable("black; furry") == "black, furry"
