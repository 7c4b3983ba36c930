import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zice.sources.dates import library_date

DATES = {
    "1863": ["1863", "[1863]", "1863?", "ca.1863", "1863.0", "01/03/1863", "Spring 1863"],
    "1820": ["c. 1820", "circa 1820", "c1820"],
    "1840/1848": ["1840-48", "1840\N{EN DASH}1848", "1840/8", "between 1840 and 1848"],
    "1840/1849": ["1840s", "184-", "[184-?]", "184u"],
    "1898/1902": ["1898-02", "1898-1902"],
    "1801/1900": ["19th century", "late 19th c."],
    "1800/1899": ["18--"],
    "1863-03": ["March 1863", "1863-03"],
    "1863-03-12": ["1863-03-12", "12 March 1863", "12.3.1863", "1863-03-12 00:00:00"],
    "": ["", "n.d.", "before 1850", "pl. 12", "12345", "3rd edition", "vol. 12-14"],
}


@pytest.mark.parametrize(("expected", "texts"), DATES.items())
def test_dates_as_libraries_write_them(expected, texts):
    assert {text: library_date(text) for text in texts} == dict.fromkeys(texts, expected)


@given(st.text("0118489-/. s?cu", max_size=12))
def test_any_text_gives_an_iso_date_or_none(text):
    assert re.fullmatch(r"(\d{4}(/\d{4}|-\d\d(-\d\d)?)?)?", library_date(text))
