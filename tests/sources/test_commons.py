import json

import pytest
from loopback.network import quick_network
from loopback.server import Server
from loopback.services import TITLE, Commons

from zice.config.live import Commons as Settings
from zice.errors import ZiceError
from zice.sources import commons
from zice.sources.commons import ImageInfo, Reply, list_category
from zice.sources.commons_titles import fold_derivatives, parse_title
from zice.taxonomy.names import parse_name

PLATE = TITLE.format(name="Corvus corax", number=15700199)
UNMARKED = PLATE.split(" - UBA01")[0]


def listed(server, folder, category="Iconographia Zoologica", **settings):
    settings = Settings(category=category, api=f"{server.url}/w/api.php", **settings)
    return list_category(settings, quick_network(folder))


def serve(files, **options):
    server = Server()
    site = Commons(files, server.url, **options)
    server.answer = lambda _, query: site(query)
    return server


def test_all_real_titles_parse(shared_data):
    lines = (shared_data / "recorded/commons/iconographia_titles.txt").read_text("utf-8")
    titles = {title.name: title for title in map(parse_title, lines.splitlines())}
    assert len(titles) == len(fold_derivatives(titles.values())) == 17
    assert all(len(parse_name(name).words) == 2 for name in titles)
    assert [name for name, title in titles.items() if not title.date] == ["Eurybia hemispherica"]
    unmarked = [name for name, title in titles.items() if not title.shelf_mark]
    assert unmarked == ["Cryptoprocta ferox", "Rattus tanezumi"]
    assert titles["Macacus speciosus"].date == "1833-1850"
    assert titles["Mycetes seniculus"].date == "1863"
    assert titles["Macroscelides edwardii"].shelf_mark == "IZ20900065"
    assert titles["Eurybia hemispherica"].shelf_mark == "UBAINV0274 080 09 0005"


def test_recorded_replies_are_read(shared_data):
    folder = shared_data / "recorded/commons"
    pages = Reply.model_validate_json(
        (folder / "scalawiki_imageinfo.json").read_bytes()
    ).query.pages
    assert not pages["-1"].imageinfo and pages["59023601"].imageinfo
    first = json.loads((folder / "enwiki_categorymembers.jsonl").read_text("utf-8").split("\n")[0])
    assert Reply.model_validate(first["body"]).continue_ == first["body"]["continue"]
    example = json.loads((folder / "openverse_image_data_example.json").read_bytes())
    image = ImageInfo.model_validate(example["imageinfo"][0])
    assert image.text("Attribution") == "Photo by PtrQs"
    assert image.text("LicenseShortName") == "CC BY-SA 4.0"


@pytest.mark.parametrize("order", [1, -1])
def test_only_files_with_one_shelf_mark_fold_into_their_original(order):
    derivatives = [PLATE.replace(".tif", ".jpg"), PLATE.replace(".tif", " (cropped).jpg")]
    others = [PLATE.replace("0199", "0200"), f"{UNMARKED}.png", f"{UNMARKED} - plate 2.png"]
    others += [f"{UNMARKED} - OTM {n}.tif" for n in range(2)]
    titles = [PLATE, *derivatives, *others]
    plates = fold_derivatives(map(parse_title, titles[::order]))
    assert set(plates) == set(map(parse_title, [PLATE, *others]))
    assert set(plates[parse_title(PLATE)]) == set(map(parse_title, derivatives))


def test_a_shelf_mark_may_hold_letters():
    assert parse_title(f"{UNMARKED} - UBA01 IZAA100001.tif").shelf_mark == "IZAA100001"


def test_a_tree_is_listed_through_loops_continuations_and_lag(tmp_path, monkeypatch):
    monkeypatch.setattr("zice.net.http.RateLimiter.pause", lambda _, wait: waits.append(wait))
    files = {n: TITLE.format(name="Corvus corax", number=n) for n in range(1, 121)}
    waits, others = [], {200: "File:Pica pica.jpg", 201: "File:Song.ogg"}
    with serve(files | others, page_size=7) as server:
        server.fail("pageids", "maxlag", "message")
        table = listed(server, tmp_path).set_index("file")
        assert all("maxlag=5" in target for target in server.asked())
        assert max(waits) == commons.MAXLAG
        server.log.clear()
        assert listed(server, tmp_path).set_index("file").equals(table)
        assert server.log == []
    assert len(table) == 121
    magpie = table.loc["Pica pica.jpg"]
    assert list(magpie[["name", "date", "licence"]]) == ["Pica pica", "1850", "Public domain"]
    assert magpie["credit"].startswith("Smit & Wolf; Wikimedia Commons https://")
    assert magpie["url"].endswith("960px.tif.jpg?utm_source=api")


@pytest.mark.parametrize("settings", [{"category": "Misspelt"}, {"depth": 0}])
def test_a_category_without_images_is_an_error(tmp_path, settings):
    with serve({1: PLATE}) as server, pytest.raises(ZiceError, match=r"commons\.category"):
        listed(server, tmp_path, **settings)


def test_a_refusal_is_reported_and_not_repeated(tmp_path):
    refusal = {"error": {"code": "invalidcategory", "info": "The name is not valid."}}
    with Server(lambda *_: refusal) as server, pytest.raises(ZiceError, match="invalidcategory"):
        listed(server, tmp_path)
    assert len(server.log) == 1
