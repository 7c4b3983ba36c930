"""A collection in several tables and folders."""

import pandas as pd
import pytest
from PIL import Image

from zice.config.loading import load_config
from zice.errors import ZiceError
from zice.sources.catalogue import local_files
from zice.stages.dataset import catalogue


def test_each_further_table_finds_its_files_in_its_own_folder(tmp_path):
    files = [tmp_path / name for name in ("root/a.png", "second/a.png", "third/Pica pica.png")]
    for file in files:
        file.parent.mkdir()
        Image.radial_gradient("L").save(file)
    (tmp_path / "first.csv").write_text("file,name\na.png,Corvus corax\n")
    (tmp_path / "second/plates.csv").write_text("file,name\na.png,Larus canus\n")
    given = {"path": "first.csv", "root": "root", "more": ["second/plates.csv", "third"]}
    config = load_config({"data": str(tmp_path), "illustrations": given, "gbif": {"use": "dump"}})
    collection = config.illustrations

    catalogue.run("illustrations", collection, tmp_path / "catalogue.parquet")
    listed = pd.read_parquet(tmp_path / "catalogue.parquet")
    assert listed["path"].tolist() == list(map(str, files))
    assert listed["name"].tolist() == ["Corvus corax", "Larus canus", "Pica pica"]
    watched = {*files[:2], tmp_path / "first.csv", tmp_path / "second/plates.csv", files[2].parent}
    assert set(local_files(collection, True)) == watched


def test_further_tables_need_a_first_one(tmp_path):
    with pytest.raises(ZiceError, match="first table or folder as `path`"):
        load_config({"illustrations": {"more": [str(tmp_path)]}})
