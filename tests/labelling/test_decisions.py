"""Reading and merging decisions, and what a model may learn from them."""

import shutil

import numpy as np
import pandas as pd
import pytest
from deciding import act, decisions, digest_of, old_act, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from workflows import ROOT

from zice.errors import ZiceError
from zice.images.reading import read_image
from zice.labelling.decisions import to_check
from zice.labelling.decisions.lessons import lessons, named_plates
from zice.labelling.decisions.merging import in_force, merge
from zice.labelling.decisions.reading import read_acts
from zice.labelling.decisions.taxa import with_lineages
from zice.pages.drawings import find_drawings
from zice.taxonomy.backbone import Backbone

BACKBONE = Backbone(ROOT / "tests/formats/2/model/backbone.parquet")


def outcome(*tables):
    merged = merge(with_lineages(in_force(read_acts(decisions(*t) for t in tables)), BACKBONE))
    if merged.conflict or merged.current:
        return "conflict" if merged.conflict else merged.current.name
    return merged.standing[-1].decision if merged.standing else None


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Pica pica", "Pica pica", "Pica pica"),
        ("Pica pica", "Aves", "Pica pica"),
        ("Corvidae", "Pica pica", "Pica pica"),
        ("Pica pica", "Corvus corax", "conflict"),
        ("Laridae", "Pica pica", "conflict"),
        ("Pica pica", "skipped", "Pica pica"),
        ("Pica pica", "not an animal", "conflict"),
        ("Aves", "cannot be identified", "conflict"),
        ("dropped", "not an animal", "conflict"),
        ("dropped", "dropped", "dropped"),
        ("wrong", "cannot be identified", "cannot be identified"),
        ("wrong", "Alca torda", "Alca torda"),
        ("wrong", "Aves", "Aves"),
        ("Pica pica", "wrong", "conflict"),
    ],
)
def test_two_people(first, second, expected):
    ours, theirs = (
        [act(by, what, rejected="Corvidae" if what == "wrong" else None)]
        for by, what in (("A", first), ("B", second))
    )
    assert outcome(ours, theirs) == outcome(theirs, ours) == outcome(theirs + ours) == expected


def test_undoing_and_overruling():
    first, slip, rival = act("A", "Pica pica"), act("a ", "Alca torda"), act("B", "Corvus corax")
    undoing, settling = act("A", "undone", replaces=[slip]), act("A", "Pica pica", replaces=[rival])
    assert outcome([slip, first]) == "Alca torda"
    assert outcome([undoing], [first, slip]) == "Pica pica"
    assert outcome([first, slip, undoing, act("A", "undone", replaces=[undoing])]) == "Alca torda"
    assert outcome([first, settling], [rival]) == "Pica pica"
    assert outcome([first, settling, act("A", "undone", replaces=[settling]), rival]) == "conflict"
    assert outcome([first, act("A", "skipped", replaces=[first])]) == "Pica pica"


def test_format_1_goes_by_date_and_then_by_row():
    early, late = old_act("A", "Pica pica", date="2027-01-01"), old_act("A", "Alca torda")
    same_day = old_act("A", "Corvus corax")
    assert outcome([late, early]) == outcome([early], [late]) == "Alca torda"
    assert outcome([late, same_day]) == outcome([late, same_day], [late]) == "Corvus corax"
    assert outcome([late], [same_day]) == "conflict"
    converted = act("A", "Alca torda")
    assert outcome([late], [converted, act("A", "undone", replaces=[converted])]) is None


def test_files_of_both_formats_joined_into_one(tmp_path):
    old, new = pd.DataFrame([old_act("A", "Aves")]), decisions(act("B", "Pica pica"))
    for tables in ((old, new), (new, old)):
        (tmp_path / "d.csv").write_text("".join(table.to_csv(index=False) for table in tables))
        assert [one.name for one in read_acts([tmp_path / "d.csv"])] == ["Aves", "Pica pica"]


def test_an_edited_row_is_not_lost_and_its_stale_lineage_does_not_count():
    row = act("A", "Pica pica")
    assert outcome([row], [row | {"name": "Alca torda"}]) == "conflict"
    assert outcome([row | {"name": "Alca torda"}, act("B", "Corvidae")]) == "conflict"
    assert outcome([row | {"identified_by": ""}], [row, act("A", "Alca torda")]) == "Alca torda"


@settings(max_examples=15)
@given(st.lists(st.tuples(*(st.integers(0, 2),) * 3), min_size=1, max_size=6), st.randoms())
def test_the_order_and_overlap_of_files_never_matter(choices, random):
    names = ["Pica pica", "Alca torda", "Corvus corax"]
    rows = [act("ABC"[person], names[name]) for person, name, _ in choices]
    tables = [[row for row, c in zip(rows, choices, strict=True) if c[2] <= n] for n in range(3)]
    last = set({row["identified_by"]: row["name"] for row in rows}.values())
    shuffled = [random.sample(table, len(table)) for table in random.sample(tables, 3)]
    assert outcome(*shuffled) == (last.pop() if len(last) == 1 else "conflict")


@pytest.mark.parametrize(
    "time",
    ["2027-03-13T16:30:00+01:00", "13.03.2027 15:30", "3/13/27 3:30:00 PM", "46459,6458333333"],
)
def test_times_as_spreadsheets_save_them(time):
    (read,) = read_acts([decisions(act("A", "Aves", time=time))])
    assert abs(pd.Timestamp(read.time) - pd.Timestamp("2027-03-13 15:30Z")).total_seconds() < 1


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"decision": "rejected"}, "`decision` is `rejected`"),
        ({"decision": "not an animal"}, "`Aves` is given with `not an animal`"),
        ({"digest": ""}, "`digest` is empty"),
        ({"rotation": 45}, "`rotation` is `45`"),
        ({"time": "noon"}, "`noon` cannot be read"),
    ],
)
def test_an_unclear_row_names_its_cause(cells, cause):
    with pytest.raises(ZiceError, match=cause):
        read_acts([decisions(act("A", "Aves", **cells))])


def scan(path, seed=0):
    """Write noise, and return the cells that tie an act to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.default_rng(seed).integers(0, 255, (100, 200, 3), "u1")).save(path)
    return {"scan": path.name, "file": str(path), "digest": digest_of(path.read_bytes())}


def learn(folder, *rows, folders=()):
    table = saved(decisions(*rows), folder / "work/decisions.csv")
    learnt, problems = lessons([table], list(folders), BACKBONE, folder / "cache")
    return learnt, {problem.scan: problem.problem for problem in problems}


def test_scans_are_found_by_content(tmp_path):
    names = ["stays", "beside", "named", "lost", "replaced", "swapped", "disputed"]
    cells = {name: scan(tmp_path / f"scans/{name}.png", n) for n, name in enumerate(names)}
    (tmp_path / "work/deep").mkdir(parents=True)
    for name, place in [("beside", "work/deep/beside"), ("named", "far"), ("swapped", "work/old")]:
        shutil.move(cells[name]["file"], tmp_path / f"{place}.png")
    (tmp_path / "scans/lost.png").unlink()
    for name in ("replaced", "swapped"):
        scan(tmp_path / f"scans/{name}.png", 99)
    rows = [act("A", "Pica pica", **own) for own in cells.values()]
    rows += [act("B", "Alca torda", **cells["disputed"]), rows[0] | {"file": "/an/earlier/place"}]

    learnt, problems = learn(tmp_path, *rows, folders=[tmp_path / "far.png"])
    places = ["scans/stays", "work/deep/beside", "far", "work/old"]
    assert set(learnt["path"]) == {f"{tmp_path}/{place}.png" for place in places}
    assert problems == {
        "lost.png": to_check.NOT_FOUND,
        "replaced.png": to_check.REPLACED,
        "disputed.png": to_check.CONFLICT,
    }


def test_a_figure_is_learnt_as_it_was_seen(tmp_path):
    cells = scan(tmp_path / "sheet.png")
    left, right = {"box": "0,0,90,100", "rotation": 90} | cells, {"box": "100,0,90,100"} | cells
    slip = act("A", "redrawn", redrawn_box="0,0,9,9", **left)
    rows = [act("A", "redrawn", redrawn_box="10,20,60,40", **left), slip]
    rows += [
        act("A", "undone", replaces=[slip], **left),
        act("B", "Pica pica", redrawn_box="10,20,60,40", **left),
    ]
    rows += [act("A", "not an animal", **right), act("A", "dropped", **cells | {"box": "0,0,5,5"})]
    learnt, problems = learn(tmp_path, *rows)

    seen = learnt.set_index("decision")["path"].map(lambda path: np.asarray(read_image(path)))
    pixels = np.asarray(Image.open(cells["file"]))
    assert len(seen) == 2 and not problems
    assert np.array_equal(seen["corrected"], np.rot90(pixels[20:60, 10:70], -1))
    assert np.array_equal(seen["not an animal"], pixels[:, 100:190])


def test_nothing_is_learnt_from_a_box_that_the_author_did_not_see(tmp_path):
    cells = scan(tmp_path / "a.png")
    rows = [act("A", "redrawn", redrawn_box="0,0,90,100", **cells), act("A", "Aves", **cells)]
    learnt, problems = learn(
        tmp_path, *rows, act("B", "redrawn", redrawn_box="110,0,90,100", **cells)
    )
    assert learnt.empty and problems == {"a.png": to_check.OTHER_BOX}


def test_a_dataset_tells_decided_scans_apart_without_their_folders(tmp_path):
    scans = [scan(tmp_path / f"private{n}/a.png", n) | {"box": "0,0,90,100"} for n in (0, 1)]
    learnt, _ = learn(tmp_path, *(act("A", "Pica pica", **cells) for cells in scans))
    assert set(named_plates(learnt)["file"]) == {
        f"{cells['digest'][:12]}/a.png#xywh=0,0,90,100" for cells in scans
    }


def test_a_decided_box_is_not_cropped_again(tmp_path):
    plate = Image.new("RGB", (400, 300), "ivory")
    plate.paste(Image.effect_noise((120, 90), 80), (140, 100))
    plate.save(path := tmp_path / "plate.png")
    images = pd.DataFrame({"digest": ["a", "b"], "path": [str(path), f"{path}#xywh=5,5,390,290"]})
    assert [one.is_whole for one in find_drawings(images, tmp_path).values()] == [False, True]


def test_a_page_of_a_moved_book(tmp_path):
    pages = [Image.effect_noise((200, 100), sigma) for sigma in (10, 50)]
    pages[0].save(book := tmp_path / "moved.tif", save_all=True, append_images=pages[1:])
    row = act("A", "Aves", "book.tif#page=2", digest=f"{digest_of(book.read_bytes())}-2")
    assert learn(tmp_path, row, folders=[tmp_path])[0]["path"].tolist() == [f"{book}#page=2"]


def test_format_1_is_merged_with_format_2_by_its_file(tmp_path):
    cells = scan(tmp_path / "a.png")
    old = old_act("A", "Pica pica", "a.png", file="../a.png")
    assert learn(tmp_path, old)[0]["digest"].tolist() == [cells["digest"]]
    learnt, problems = learn(tmp_path, old, act("B", "Alca torda", **cells))
    assert learnt.empty and problems == {"a.png": to_check.CONFLICT}
