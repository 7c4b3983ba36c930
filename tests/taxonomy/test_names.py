import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zice.taxonomy.names import parse_name


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("Hyla bürgeri", "Hyla buergeri"),
        ("Fringilla cœlebs", "Fringilla coelebs"),
        ("Turdus Merula Linn.", "Turdus merula"),
        ("TURDUS MERULA.", "Turdus merula"),
        ("turdus_merula", "Turdus merula"),
        ('"Corvus corax Linnaeus, 1758"', "Corvus corax"),
        ("Corvus\u00a0corax (L.)", "Corvus corax"),
        ("Carabus (Tachypus) auratus Linnaeus, 1761", "Carabus auratus"),
        ("Corvus corone cornix", "Corvus corone cornix"),
        ("Corvus corone var. cornix L.", "Corvus corone cornix"),
        ("Polygonia c-album", "Polygonia c-album"),
        ("Ægithalos caudatus", "Aegithalos caudatus"),
        ("Ziphius cavirostris van Beneden & de Blainville", "Ziphius cavirostris"),
        ("Larus sp.", "Larus"),
        ("Larus spec. 2", "Larus"),
        ("Larus cf. argentatus", "Larus"),
        ("Larus argentatus?", "Larus"),
        ("Larus Linnaeus, 1758", "Larus"),
        ("Larus Linn.", "Larus"),
        ("Larus (Linnaeus, 1758)", "Larus"),
        ("Larus marinus? juv.", "Larus"),
        ("Order Plecoptera", "Plecoptera"),
        ("Larus marinus, Great black-backed gull", "Larus marinus"),
        ("Corvus corax, Pica pica", ""),
        ("T. merula", ""),
        ("Anas acuta x Anas crecca", ""),
        ("Corvus corax & Pica pica", ""),
        ("", ""),
    ],
)
def test_names_are_read_as_a_zoologist_reads_them(text, canonical):
    assert parse_name(text).canonical == canonical


STEM = st.from_regex(r"[bcdgmprst][aeiou][lnrst][aeiou][bcdgmt]", fullmatch=True)


@given(
    STEM,
    STEM,
    st.sampled_from(["", "(Aus) "]),
    st.sampled_from([str.lower, str.capitalize]),
    st.sampled_from(["", ".", " L.", " (Say, 1823)", " de Geer", " Quoy & Gaimard, 1824"]),
)
def test_decoration_never_changes_a_binomial(genus, stem, subgenus, case, author):
    text = f" {genus.capitalize()}us  {subgenus}{case(stem)}a{author}"
    assert parse_name(text).canonical == f"{genus.capitalize()}us {stem}a"


@given(st.text())
def test_any_text_parses_to_at_most_three_words(text):
    assert len(parse_name(text).words) <= 3


def test_agrees_with_gnparser_on_zoological_forms(shared_data):
    sections = (
        "Binomials with authorship",
        "Binomials with basionym and combination authors",
        "Binomials with Mc and Mac authors",
        "Infraspecies without rank (ICZN)",
        "Digraph unicode characters",
    )
    lines = (shared_data / "recorded/parser/gnparser_cases.jsonl").read_text().splitlines()
    cases = [
        case for case in map(json.loads, lines) if case["section"] in sections and case["parsed"]
    ]
    wrong = [
        case["verbatim"]
        for case in cases
        if parse_name(case["verbatim"]).canonical.split()[:2] != case["canonical"].split()[:2]
    ]
    assert len(cases) > 90
    assert len(wrong) <= 0.03 * len(cases), wrong
