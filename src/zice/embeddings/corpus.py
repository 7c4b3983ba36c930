"""Train word vectors on natural-history text, with each species' names joined into one token."""

import re
import tempfile
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch
from itertools import pairwise
from pathlib import Path

from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence
from gensim.utils import RULE_DEFAULT, RULE_KEEP
from gensim.utils import open as open_any

from zice.config.data import Text
from zice.embeddings.word_vectors import token
from zice.errors import ZiceError
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.spelling import LIGATURES

WORD = re.compile(r"[^\W\d_]+")
WINDOW = 10
COMMON_WORD_COUNT = 5


def text_files(folder: Path, exclude: list[str]) -> list[Path]:
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    texts = (file for file in files if file.name.lower().endswith((".txt", ".txt.gz")))
    return [file for file in texts if not any(fnmatch(file.name, glob) for glob in exclude)]


def paragraphs(file: Path) -> Iterator[list[str]]:
    """The words of each paragraph, with italics marks, ligatures and line wraps undone."""
    try:
        with open_any(file, encoding="utf-8", errors="replace") as stream:
            text = unicodedata.normalize("NFKC", stream.read()).translate(LIGATURES)
    except (OSError, EOFError, zlib.error) as error:
        raise ZiceError(f"{file} cannot be read: {error}") from error
    text = re.sub(r"-\r?\n(?=[a-z])", "", text)
    return (WORD.findall(paragraph) for paragraph in re.split(r"\n\s*\n", text))


def join_names(words: list[str], species: Mapping[str, str]) -> list[str]:
    """Lower-case tokens, in which a known binomial has become its accepted species' token."""
    tokens, position = [], 0
    while position < len(words):
        word = words[position]
        pair = " ".join(words[position : position + 2]).capitalize() if word[0].isupper() else ""
        tokens.append(token(species[pair]) if pair in species else word.lower())
        position += 2 if pair in species else 1
    return tokens


def train_vectors(files: list[Path], backbone: Backbone, settings: Text) -> KeyedVectors:
    names = set(backbone.names())
    mentioned = {
        pair
        for file in files
        for words in paragraphs(file)
        for first, second in pairwise(words)
        if first[0].isupper() and (pair := f"{first} {second}".capitalize()) in names
    }
    matches = match_names(sorted(mentioned), backbone, suggest=False).dropna(subset="species")
    species = dict(zip(matches["name"], matches["species"], strict=True))
    if not species:
        raise ZiceError("The text mentions no species of the backbone, so it gives no vectors.")

    def keep_names(word: str, count: int, _: int) -> int:
        return RULE_KEEP if "_" in word and count >= settings.min_count else RULE_DEFAULT

    # On disk, so that the corpus need not fit in memory.
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as out:
            for words in (words for file in files for words in paragraphs(file)):
                tokens = join_names(words, species)
                # Paragraphs without a name move no species' vector, and are most of the time.
                if len(tokens) < len(words):
                    print(*tokens, file=out)
        # One worker: more would make the result depend on thread timing.
        model = Word2Vec(
            LineSentence(str(corpus)),
            vector_size=settings.dimensions,
            window=WINDOW,
            sg=1,
            min_count=COMMON_WORD_COUNT,
            trim_rule=keep_names,
            epochs=settings.epochs,
            workers=1,
            seed=0,
        )
    return model.wv
