"""Tidy the characters of a name, and spell its epithets as the Code does (ICZN 32.5.2)."""

import html
import re
import unicodedata
from itertools import product

LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "Æ": "Ae", "Œ": "Oe", "ß": "ss", "ø": "o"})
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
NUMERAL = re.compile(r"(\d+)-(.+)")
# Authors have written several of these numbers in more than one way.
NUMERALS = {
    "1": "uni",
    "2": "bi duo",
    "3": "tri",
    "4": "quadri quatuor quattuor",
    "5": "quinque",
    "6": "sex",
    "7": "septem",
    "8": "octo",
    "9": "novem",
    "10": "decem",
    "11": "undecim",
    "12": "duodecim",
    "13": "tredecim",
    "14": "quatuordecim quattuordecim",
    "15": "quindecim",
    "16": "sedecim sexdecim",
    "17": "septendecim septemdecim",
    "18": "octodecim duodeviginti",
    "19": "novemdecim novendecim undeviginti",
    "20": "viginti",
    "21": "vigintiuni vigintiuno",
    "22": "vigintiduo",
    "24": "vigintiquatuor vigintiquattuor",
    "26": "vigintisex",
    "28": "vigintiocto",
    "30": "triginta",
    "100": "centum centi",
}


def tidy(text: str) -> str:
    """The text without markup, invisible characters, ligatures and quotation marks."""
    text = re.sub(r"</?(i|em|b)>", "", html.unescape(text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(LIGATURES)
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
        text = re.sub("[\u2018\u2019]", "'", re.sub("[\u2010-\u2015]", "-", text))
    # Quotation marks around an epithet alone are a way to doubt it.
    text = re.sub(r"""(?<=\w )["“„']([a-z-]+)["”“']""", r"\1 ?", text)
    return " ".join(re.sub(r'[_*†"“”„]', " ", text).strip("' ").split())


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def spellings(words: tuple[str, ...]) -> list[str]:
    """The forms that a backbone may hold these words in, the likeliest first."""
    text = " ".join(words)
    if text.isascii() and "-" not in text:
        return [text]
    return list(dict.fromkeys(map(" ".join, product(*map(_forms, words)))))


def _forms(word: str) -> list[str]:
    forms = [word, word.replace("-", "")]
    if numbered := NUMERAL.fullmatch(word):
        forms = [numeral + numbered[2] for numeral in NUMERALS.get(numbered[1], "").split()] + forms
    return [without_accents(each) for form in forms for each in (form.translate(UMLAUTS), form)]
