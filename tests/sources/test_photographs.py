"""iNaturalist's API, and its 2018 data set, whose fixtures follow the documented format."""

import json
from pathlib import Path

import pytest
from loopback.network import quick_network
from loopback.server import Server
from loopback.services import inaturalist2018_files, inaturalist_search, observation, tar_gz

from zice.config.live import Inaturalist, Inaturalist2018
from zice.errors import ZiceError
from zice.sources import inaturalist, inaturalist2018

NAMES = ["Corvus corax", "Pica pica"]
IMAGES = {f"train_val2018/Aves/{n % 2}/{n}.jpg": (n % 2, f"photo {n}".encode()) for n in range(8)}
RAVENS = [b"photo 0", b"photo 2"]


def from_api(reply, names, folder, **settings):
    with Server(lambda *_: reply) as server:
        settings = Inaturalist(api=server.url, **settings)
        return inaturalist.list_photographs(names, settings, quick_network(folder))


def searched(seen, species, folder, former=None):
    """The listed photographs, and the paths that were asked."""
    with Server(lambda path, query: inaturalist_search(seen, path, query, former)) as server:
        names, settings = {name: [name] for name in species}, Inaturalist(api=server.url)
        table = inaturalist.list_photographs(names, settings, quick_network(folder))
    keys = [int(file.removeprefix("inaturalist/")) for file in table["file"]]
    return keys, [target.split("?")[0] for target in server.asked()]


def from_2018(files, folder, **settings):
    """The ravens' photographs as bytes, twice listed, and the server."""
    with Server(lambda path, _: files.get(path[1:])) as server:
        server.fail("train_val2018", "503", "cut")
        settings = Inaturalist2018(url=server.url, md5={}, per_species=2, **settings)
        for _ in range(2):
            table = inaturalist2018.list_photographs({0: NAMES[0]}, settings, quick_network(folder))
    assert set(table["credit"]) == {"An observer"}
    assert table["licence"].str.contains("non-commercial").all()
    return [path.read_bytes() for path in map(Path, table["path"]) if path.exists()], server


def test_the_recorded_reply_gives_a_credited_photograph(shared_data, tmp_path):
    reply = json.loads((shared_data / "recorded/inaturalist_observations.json").read_bytes())
    # The recording is trimmed of the lineage, and of its second result.
    reply["results"][0]["taxon"]["ancestor_ids"] = [48460, 1, 47120]
    reply["total_results"] = 1
    names = {"Danaus plexippus": ["Danaus plexippus"]}
    row = from_api(reply, names, tmp_path, licences=["cc-by-nc"]).iloc[0]
    assert row["url"].endswith("/photos/92152429/medium.jpg?1598551272")
    assert row["licence"] == "CC BY-NC" and row["credit"].startswith("(c) an observer")
    with pytest.raises(ZiceError, match="licences"):
        from_api(reply, names, tmp_path)


def test_only_the_right_taxon_under_a_wanted_licence_is_taken(tmp_path):
    seen = [
        ("Panthera pardus", "cc0"),
        ("Panthera leo", None),
        ("Panthera leo", "cc-by-nc"),
        ("Panthera", "cc0"),
        ("Panthera leo persica", "cc0"),
        ("Felis leo", "cc-by"),
        ("Panthera leo", "cc0"),
    ]
    results = [observation(n, taxon, "square", code) for n, (taxon, code) in enumerate(seen)]
    names = {"Panthera leo": ["Panthera leo", "Felis leo"]}
    table = from_api({"total_results": 7, "results": results}, names, tmp_path, per_species=2)
    assert list(table["file"]) == ["inaturalist/4", "inaturalist/5"]
    assert set(table["name"]) == {"Panthera leo"}


@pytest.mark.parametrize("first", ["Bufo bufo", "Bufo spinosus"])
def test_a_tautonym_is_found_behind_the_rest_of_its_genus(tmp_path, first):
    names = [first, *["Bufo spinosus"] * 11, *["Bufo bufo"] * 4]
    seen = [observation(n, name, "square") for n, name in enumerate(names)]
    keys, asked = searched(seen, ["Bufo bufo"], tmp_path)
    assert keys == [n for n, name in enumerate(names) if name == "Bufo bufo"][:3]
    assert asked == ["/observations", "/taxa", "/observations"]


def test_a_taxon_is_found_on_a_later_page(tmp_path, monkeypatch):
    monkeypatch.setattr(inaturalist, "TAXA_PER_PAGE", 1)
    seen = [observation(n, name, "") for n, name in enumerate(["Bufo spinosus"] * 11)]
    seen.append(observation(11, "Bufo bufo", "square"))
    assert searched(seen, ["Bufo bufo"], tmp_path)[0] == [11]


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.parametrize(
    ("name", "rank"), [("Anarhynchus wilsonia", "species"), ("Aus bus wilsonia", "subspecies")]
)
def test_a_renamed_species_has_its_photographs(tmp_path, name, rank, count):
    seen = [observation(n, name, "square", rank=rank) for n in range(count)]
    keys, _ = searched(seen, ["Charadrius wilsonia"], tmp_path, {name: "Charadrius wilsonia"})
    assert keys == [0, 1, 2][:count]


def test_a_merged_species_does_not_take_the_photographs_of_another(tmp_path):
    seen = [observation(0, "Corvus corone", "square")]
    species, former = ["Corvus cornix", "Corvus corone"], {"Corvus corone": "Corvus cornix"}
    assert searched(seen, species, tmp_path, former)[0] == [0]


def test_one_request_does_if_it_gives_enough_or_all_there_is(tmp_path):
    seen = [observation(n, name, "square") for n, name in enumerate([NAMES[0], *NAMES[1:] * 12])]
    assert searched(seen, NAMES, tmp_path) == ([0, 1, 2, 3], ["/observations"] * 2)


@pytest.mark.parametrize(
    ("name", "taxon"),
    [
        ("Agathis montana", {"kingdom": 47126}),
        ("Agathis montana", {"rank": "complex"}),
        ("Agathis montana \N{MULTIPLICATION SIGN} nigra", {"rank": "hybrid"}),
        ("Agathis montana alba \N{MULTIPLICATION SIGN} nigra", {"rank": "subspecies"}),
    ],
)
def test_plants_complexes_and_hybrids_are_passed_over(tmp_path, name, taxon):
    seen = [observation(n, name, "square", **taxon) for n in range(10)]
    seen.append(observation(10, "Agathis montana", "square"))
    assert searched(seen, ["Agathis montana"], tmp_path)[0] == [10]


def test_the_real_categories_hold_4874_animals(shared_data, tmp_path):
    (tmp_path / "categories.json").symlink_to(shared_data / "taxonomy/inat2018_categories.json")
    settings = Inaturalist2018(path=tmp_path)
    assert len(inaturalist2018.animal_categories(settings, quick_network(tmp_path))) == 4874


def test_the_archive_is_streamed_once_and_only_wanted_files_are_kept(tmp_path):
    files = inaturalist2018_files(NAMES, IMAGES)
    members = {"../../outside.jpg": b"photo x"} | {f: data for f, (_, data) in IMAGES.items()}
    photographs, server = from_2018(files | {"train_val2018.tar.gz": tar_gz(members)}, tmp_path)
    assert photographs == RAVENS
    assert server.served_twice() == []
    kept = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert sorted(data for data in kept if data.startswith(b"photo")) == RAVENS


def test_a_file_that_the_archive_lacks_is_looked_for_once(tmp_path):
    lacking = {"train_val2018.tar.gz": tar_gz({"train_val2018/Aves/0/2.jpg": b"photo 2"})}
    photographs, server = from_2018(inaturalist2018_files(NAMES, IMAGES) | lacking, tmp_path)
    assert photographs == [b"photo 2"]
    assert server.served_twice() == []


@pytest.mark.parametrize("given", [".", "train_val2018", "copy.tar.gz"])
def test_a_copy_on_disk_needs_no_archive(tmp_path, given):
    files = inaturalist2018_files(NAMES, IMAGES)
    (tmp_path / "copy.tar.gz").write_bytes(files["train_val2018.tar.gz"])
    for file, (_, data) in IMAGES.items():
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_bytes(data)
    photographs, server = from_2018(files, tmp_path, path=tmp_path / given)
    assert photographs == RAVENS
    assert server.asked("train_val2018") == []


def test_a_cut_off_archive_is_an_error(tmp_path):
    files = inaturalist2018_files(NAMES, IMAGES)
    (tmp_path / "copy.tar.gz").write_bytes(files["train_val2018.tar.gz"][:100])
    with pytest.raises(ZiceError, match="cut off"):
        from_2018(files, tmp_path, path=tmp_path / "copy.tar.gz")


def test_an_annotation_cannot_lead_out_of_the_folder(tmp_path):
    files = inaturalist2018_files(NAMES, {"train_val2018/../../0/private.jpg": (0, b"")})
    with pytest.raises(ZiceError, match="no path within"):
        from_2018(files, tmp_path, path=tmp_path)
