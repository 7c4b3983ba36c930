"""The backbone decides what is an epithet, and unclear text never passes for a sure name."""

import random
from itertools import product

import pyarrow as pa
import pytest

from zice.taxonomy.backbone import COLUMNS, write_backbone
from zice.taxonomy.matching import match_names

AWKWARD = "or van de la et in ex non nova complex group forma male io near hybrida c-album x-nigrum"
SPECIES = [
    *(f"Tethea {epithet}" for epithet in AWKWARD.split()),
    *["Larus fuscus", "Larus marinus", "Larus argentatus", "Aglais io", "Passer domesticus"],
    *["Zodarion van", "Oppiella nova", "Oedipina complex", "Corvus corone", "Hyla buergeri"],
    *["Coccinella septempunctata", "Propylea quatuordecimpunctata", "Adalia bipunctata"],
    *["Polygonia c-album", "Xestia c-nigrum", "Anthus novaeseelandiae"],
]
DOUBTS = [
    *["{g} {e}?", "{g} {e} (?)", "{g} {e} L.?", "{g} {e} [?]", "{g} ?{e}", "{g}? {e}", "?{g} {e}"],
    *[
        "{g} (?) {e}",
        "{g} cf. {e}",
        "{g} (cf.) {e}",
        "{g} sp. aff. {e}",
        '{g} "{e}"',
        "{g} {e} s.l.",
    ],
    *["{g} {e} (Say, 1823) ?", "{g} {e}, perhaps", "{g} {e} (Doubtful)", "{g} {e} auct. non L."],
    *["{g} {e} hybrid", "{g} {e} Hybrid", "{g} {e} x Larus fuscus", "{g} {e} × fuscus"],
    *["{g} {e} or similar", "{g} {e} / Sterna", "{g} {e} vielleicht", "{g} {e} возможно"],
    *["{g} {e} L., so it is said", "{g} {e} (wrong)", "Probably {g} {e}", "{g} {e}？"],
    *["{g} {e}. Seems odd", "{g} {e}, Needs checking", "{g} {e} Hybr.", "{g} {e} Bastaard"],
]
HARMLESS = ["", ".", " L.", " (Oudemans, 1902)", " van Beneden & de Man, 1870", " juv.", " ♀"]


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    genera = sorted({name.split()[0] for name in SPECIES} | {"Abisara"})
    rows = [
        {"name": name, "rank": "species" if " " in name else "genus", "genus": name.split()[0]}
        for name in [*SPECIES, *genera, "Abisara spec"]
    ]
    english = {"Larus fuscus": "Lesser Black-backed Gull", "Larus marinus": "Sea Gull"}
    rows = [
        row | {"id": row["name"], "status": "accepted", "english": english.get(row["name"])}
        for row in rows
    ]
    rows += [
        {"id": name, "name": name, "rank": "species", "status": "synonym", "accepted": accepted}
        for name, accepted in [("Corvus spec", "Corvus corone"), ("Larus io", "Aglais io")]
    ]
    table = pa.Table.from_pylist(rows, pa.schema((column, pa.string()) for column in COLUMNS))
    backbone = write_backbone([table], "test", tmp_path_factory.mktemp("names") / "b.parquet")
    return lambda names: match_names(names, backbone).fillna("").set_index("name")


CASES = {
    **{f"Larus fuscus {word} marinus": "ambiguous" for word in ("or", "/", "&", "et", "oder")},
    "Larus fuscus/marinus": "ambiguous",
    "Larus fuscus, marinus": "ambiguous",
    "Larus fuscus L. or marinus L.": "ambiguous",
    "LARUS FUSCUS OR MARINUS": "ambiguous",
    "Larus marinus. 2. Larus argentatus": "ambiguous",
    "Larus marinus, Aglais io": "ambiguous",
    "Larus Marinus Larus Argentatus": "ambiguous",
    "Larus or Sterna": "ambiguous",
    "Larus fuscus (?)": "higher",
    "Larus fuscus L.?": "higher",
    "Larus cf. fuscus": "higher",
    "Larus fuscus; Sterna sp.": "higher",
    "Larus fuscus (Seems odd)": "unmatched",
    "Larus fuscus Poss & Near, 1975": "Larus fuscus",
    "Corvus corone hybrid": "unmatched",
    "Coccinella 7-punctata": "Coccinella septempunctata",
    "Coccinella 7. punctata L.": "Coccinella septempunctata",
    "Propylea 14-punctata": "Propylea quatuordecimpunctata",
    "Adalia 2punctata": "Adalia bipunctata",
    "Coccinella 99-punctata": "unmatched",
    "Polygonia C. album": "Polygonia c-album",
    "Xestia c nigrum": "Xestia c-nigrum",
    "Anthus novae-seelandiae": "Anthus novaeseelandiae",
    "Anthus novae seelandiae": "Anthus novaeseelandiae",
    "Zodarion van Bosmans, 2009": "Zodarion van",
    "Abisara spec": "Abisara spec",
    "Abisara spec.": "higher",
    "Corvus spec": "higher",
    "Larus van": "unmatched",
    "Larus van Beneden": "higher",
    "Larus Linn.": "higher",
    "Larus n. sp.": "higher",
    "Larus sp. 2": "higher",
    "Larus juv.": "higher",
    "\u200ePasser domesticus": "Passer domesticus",
    "Passer domesticus\u200e": "Passer domesticus",
    "Passer \u202adomesticus\u202c": "Passer domesticus",
    "Larus marinus, Great black-backed gull": "Larus marinus",
    "Larus marinus n. sp., Pl. IV, fig. 2a": "Larus marinus",
    "Larus marinus and young": "Larus marinus",
    "LARUS MARINUS LINNAEUS, 1758": "Larus marinus",
}


def test_hard_captions(match):
    found = match(CASES)
    assert found["species"].mask(found["species"] == "", found["outcome"]).to_dict() == CASES


def test_garbled_accents_get_a_hint(match):
    outcome, notes = match(["Hyla bÃ¼rgeri"]).iloc[0][["outcome", "notes"]]
    assert outcome == "unmatched" and "Hyla bürgeri" in notes


def test_a_doubted_synonym_counts_for_its_genus_of_today(match):
    assert match(["Larus io?"]).iloc[0][["outcome", "genus"]].tolist() == ["higher", "Aglais"]


def test_every_accepted_name_matches_itself(match):
    expected = {name + ending: name for name, ending in product(SPECIES, HARMLESS)}
    assert match(expected)["species"].to_dict() == expected


def test_no_doubt_leaves_a_species(match):
    texts = [
        doubt.format(g=name.split()[0], e=name.split()[1])
        for name, doubt in product(SPECIES, DOUBTS)
    ]
    assert match(texts).query("species != ''").index.tolist() == []


def test_an_unreadable_epithet_never_leaves_the_genus(match):
    draw = random.Random(0)
    texts = []
    for name in draw.choices(SPECIES[len(AWKWARD.split()) :], k=500):
        genus, epithet = name.split()
        place = draw.randrange(1, len(epithet))
        texts.append(f"{genus} {epithet[:place]}{draw.choice('?�¼17#@%=~|§о')}{epithet[place:]}")
    assert match(texts).query("outcome != 'unmatched'").index.tolist() == []
