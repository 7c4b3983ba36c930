"""An encoder that the hub's cache holds is not asked for again."""

import json

import pytest

from zice.sources.hub import model_files

COMMIT = "0123456789" * 4
WANTED = ["config.json", "model.safetensors"]


@pytest.fixture
def fetched(tmp_path, monkeypatch):
    """The names of what is fetched into a cache that has a commit's listing."""
    folder, names = tmp_path / "models--maker--encoder", []
    (folder / "trees").mkdir(parents=True)
    listing = {"files": {name: {} for name in [*WANTED, "README.md"]}}
    (folder / f"trees/{COMMIT}.json").write_text(json.dumps(listing))
    (snapshot := folder / "snapshots" / COMMIT).mkdir(parents=True)

    def download(repository, **options):
        names.append(repository)
        for name in WANTED:
            (snapshot / name).touch()
        return snapshot

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    return names


def test_a_commit_is_fetched_only_while_a_file_is_missing(fetched):
    files = model_files(f"maker/encoder@{COMMIT}")
    assert [file.name for file in files] == WANTED
    assert model_files(f"maker/encoder@{COMMIT}") == files and len(fetched) == 1
    files[0].unlink()
    assert model_files(f"maker/encoder@{COMMIT}") == files and len(fetched) == 2


def test_a_branch_is_always_asked_for(fetched):
    assert model_files("maker/encoder@main") == model_files("maker/encoder")
    assert len(fetched) == 2
