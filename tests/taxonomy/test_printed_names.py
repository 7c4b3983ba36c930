"""Names found in text as OCR gives it."""

import random

import pandas as pd
import pytest
from zoo import backbone_of

from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.stems import stem, stems
from zice.taxonomy.printed.mentions import IN_PROSE, find_mentions
from zice.taxonomy.printed.vocabulary import Vocabulary

ENGLISH = {
    "Ectopistes migratorius": "Passenger Pigeon",
    "Corvus ossifragus": "Fish Crow",
    "Corvus corax": "Common Raven",
    "Coereba flaveola": "Bananaquit",
    "Tyto alba": "Barn Owl",
    "Panthera tigris": "Tiger",
    "Papilio machaon": "Old World Swallowtail",
    "Papilio glaucus": None,
    "Cydia pomonella": "codling moth",
    "Buteo buteo": "Common Buzzard",
    "Morus bassanus": "Northern Gannet",
    "Catharus swainsoni": None,
}
OLD = {"Columba migratoria": "Ectopistes migratorius", "Bufo vulgaris": "Tyto alba"}


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    species = pd.DataFrame({"species": list(ENGLISH), "english": list(ENGLISH.values())})
    species = species.assign(kingdom="Animalia", genus=species["species"].str.split().str[0])
    species[["phylum", "class", "order", "family"]] = None
    path = tmp_path_factory.mktemp("printed") / "backbone.parquet"
    return Vocabulary(backbone_of(species, path, OLD.items()))


def found(text, vocabulary):
    return find_mentions([text.split("\n")], vocabulary)[0]


def likeliest(text, vocabulary):
    return [max(mention.names, key=mention.names.get) for mention in found(text, vocabulary)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("COLUMBA MIGRATORIA, Linn.", ["Columba migratoria Linn"]),
        ("COLUMBAMIGRATORIA.", ["Columba migratoria"]),
        ("COLUM BA MIGRA TORIA", ["Columba migratoria"]),
        ("Columba migra-\ntoria", ["Columba migratoria"]),
        ("Columba\nmigratoria", ["Columba migratoria"]),
        ("Columba (Ectopistes) migratoria", ["Columba migratoria"]),
        ("C0RVUS OSSIFRAGUS", ["Corvus ossifragus"]),
        ("CORTES OSSIFRAGES,", ["Corvus ossifragus"]),
        ("Cœreba ﬂaveola", ["Coereba flaveola"]),
        ("Larva of Papilio Machaon on fennel", ["Papilio machaon"]),
        (
            "Papilio machaon; Pap. Glaucus; P. turnus",
            ["Papilio " + e for e in ("machaon", "glaucus", "turnus")],
        ),
        ("C. corax", ["Corvus corax"]),
        ("Buteo vulgaris", ["Buteo vulgaris"]),
        ("Strix alba", ["Strix alba"]),
        ("PAPILIOMIGRATORIA", ["Papilio migratoria"]),
        ("Corvus sp.", ["Corvus"]),
        ("Morus bassanus on Morus alba", ["Morus bassanus"]),
        ("Fish Crow\nCORVUS OSSIFRAGUS", ["Corvus ossifragus"] * 2),
        ("Passeuger Pigeon.", ["Ectopistes migratorius"]),
        ("THE RAVEN.", ["Corvus corax"]),
        ("Fig. 2. The codling moth slightly en-\nlarged.", ["Cydia pomonella"]),
    ],
)
def test_a_name_is_found_however_it_is_printed(text, names, vocabulary):
    assert likeliest(text, vocabulary) == names


@pytest.mark.parametrize(
    "text",
    [
        "Quercus alba",
        "Magnolia grandiflora. M. alba",
        "Drawn from nature by J. J. Audubon",
        "Tiger Beetle",
        "South America. Nova Scotia.",
        "The barn owl is a friend to the farmer.",
        "Fish Crow and Raven are often confused, and\nthe tiger.",
        "Corvus is a genus of large birds.",
    ],
)
def test_plants_imprints_and_prose_name_nothing(text, vocabulary):
    assert found(text, vocabulary) == []


def test_a_latin_name_in_prose_hardly_counts(vocabulary):
    (mention,) = found("It is smaller than Corvus corax, and rarer.", vocabulary)
    assert mention.weight == IN_PROSE and not mention.is_caption


def test_the_cached_vocabulary_reads_the_same_even_after_damage(vocabulary, tmp_path):
    text = "1. Columba migratona. 2. Fish Crow. 3. P. machaon"
    expected = found(text, vocabulary)
    assert len(expected) == 3
    for damage in (bytes, bytes, bytes.upper, lambda data: data[:100]):
        for file in tmp_path.rglob("*.arrow"):
            if (changed := damage(data := file.read_bytes())) != data:
                file.write_bytes(changed)
        assert found(text, Vocabulary(vocabulary.backbone, tmp_path)) == expected
        assert any(tmp_path.rglob("*.arrow"))


def test_a_page_without_a_caption_never_opens_the_backbone(tmp_path):
    lines = ["PLATE CXII.", "No. 27", "Fig. 3.", "W. Swainson del.", "Mintern Bros. imp.", "Male 1"]
    lines += ["Drawn from Nature by J. J. Audubon", "Engraved, Printed & Coloured by R. Havell"]
    absent = Vocabulary(Backbone(tmp_path / "absent.parquet"))
    assert not any(find_mentions([[line] for line in lines], absent))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Plate 4. 1, 2. Corvus corax. 3-5. Tyto alba", [{1, 2}, {3, 4, 5}]),
        ("Figs. 1 and 3a. Barn Owl, Tyto alba\n2 Corvus corax", [{1, 3}, {1, 3}, {2}]),
        ("1. Corvus corax. ?. Tyto alba", [{1}, set()]),
        ("Corvus corax 1. Tyto alba 2.", [set(), set()]),
        ("1. Corvus corax L., 1758. 2. Tyto alba", [{1}, {2}]),
    ],
)
def test_a_key_gives_its_numbers_only_to_their_names(text, numbers, vocabulary):
    assert [mention.numbers for mention in found(text, vocabulary)] == numbers


def test_a_name_survives_any_misread_letter_and_no_text_breaks_the_reader(vocabulary):
    rng, name = random.Random(0), "Ectopistes migratorius"
    for _ in range(100):
        place = rng.choice([n for n in range(1, len(name)) if name[n] != " "])
        misread = name[:place] + rng.choice("acelnot") + name[place + 1 :]
        assert likeliest(misread.upper(), vocabulary) == [name], misread
    pieces = ["Corvus", "corax", "P.", "Fig.", "sp.", "the", "Crow", "7-punctata", ""]
    pieces += "1中é-(),'²٣\n"
    for _ in range(500):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randrange(9)))
        for mention in found(text, vocabulary):
            assert sum(mention.names.values()) == pytest.approx(1), text


def test_one_word_has_the_stem_that_it_has_in_a_table():
    words = ["stellerii", "Cysticola", "niger", "claviger", "coerulea", "c-album", ""]
    assert list(map(stem, words)) == stems(pd.Series(words)).tolist()
