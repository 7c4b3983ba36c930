"""The species that a scan is ranked against: the model's own, a taxon's, or a checklist's."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd
import pyarrow.compute as pc

from zice.config.study import STARTER
from zice.errors import ZiceError
from zice.labelling.building import with_prompts
from zice.labelling.final import PLATE
from zice.labelling.model import SavedModel
from zice.labelling.ranker import PROMPT_COLUMNS, SPECIES_COLUMNS, Candidates, Encode
from zice.ranks import LINEAGE
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.names import parse_name
from zice.taxonomy.placing import higher_taxa

logger = logging.getLogger(__name__)

MAX_NEW_NAMES = 50_000  # a quarter of an hour or more on two cores


def choose_candidates(
    model: SavedModel, within: str | None, checklist: Iterable[str] | None, encode: Encode
) -> Candidates:
    """Those of a checklist, of a taxon, or of both. `encode` gets the names not yet known."""
    fitted, backbone = model.fitted, model.backbone
    ranker = fitted.ranker
    if checklist is None:
        table = _species_within(within or "", backbone)
        # The starter's backbone has every species for the sake of captions. To encode all their
        # names would take up to an hour.
        if model.folder == STARTER:
            listed = table["species"].isin(fitted.species["species"])
            table = table[listed] if listed.any() else table
    else:
        table = _from_checklist(list(checklist), backbone, place_new=ranker.names is not None)
        if within is not None:
            table = table[_is_within(table, _taxon(within, backbone))]
    if table.empty:
        raise ZiceError(f"No candidate species is within {within}.")

    table = table[SPECIES_COLUMNS].sort_values("species")
    if ranker.names:
        table = _with_names(table, model)
        names = ranker.names.including(table, encode, fitted.exemplars.of_kind(PLATE))
        ranker = replace(ranker, names=names)
    return ranker.candidates(table, by_prototype=True)


def _with_names(table: pd.DataFrame, model: SavedModel) -> pd.DataFrame:
    own, family = PROMPT_COLUMNS["species"], PROMPT_COLUMNS["family"]
    known = model.fitted.species.set_index("species")
    table = table.join(known[list(PROMPT_COLUMNS.values())], on="species")
    new = table[own].isna()
    # The score depends on whether the prompt has an English name, whatever this backbone says.
    table["english"] = table["english"].where(new, table["species"].map(known["english"]))
    table = with_prompts(table, model.backbone, model.encoder.prompt)
    if new.sum() > MAX_NEW_NAMES:
        logger.warning(
            "%d candidates are new to the model, and it encodes at most %d names. They are told "
            "apart only by their relatives and their family's name. A smaller taxon does better.",
            *(new.sum(), MAX_NEW_NAMES),
        )
        table[own] = table[own].mask(new, table[family])
    return table


def _taxon(name: str, backbone: Backbone) -> dict[str, str]:
    """The ranks that a taxon fills, each with its name."""
    match = match_names([name], backbone).fillna("").iloc[0]
    if match["outcome"] in {"unmatched", "ambiguous"}:
        problem = "is ambiguous" if match["outcome"] == "ambiguous" else "is not in the backbone"
        raise ZiceError(
            f"The taxon `{name}` {problem}" + (f": {match['notes']}" if match["notes"] else ".")
        )
    return {rank: match[rank] for rank in ("species", *LINEAGE) if match[rank]}


def _is_within(table: pd.DataFrame, taxon: dict[str, str]) -> pd.Series:
    return (table[list(taxon)] == list(taxon.values())).all(axis=1)


def _species_within(name: str, backbone: Backbone) -> pd.DataFrame:
    inside = pc.scalar(True)
    for rank, taxon in _taxon(name, backbone).items():
        inside &= pc.field("name" if rank == "species" else rank) == taxon
    return backbone.species(inside)


def _from_checklist(names: list[str], backbone: Backbone, place_new: bool) -> pd.DataFrame:
    """With `place_new`, a binomial that the backbone lacks is ranked by its genus and its name."""
    matches = match_names(names, backbone)
    # One with a note is likely a misprint, or is not a plain name.
    unknown = matches["name"][(matches["outcome"] == "unmatched") & matches["notes"].isna()]
    if place_new and len(unknown):
        genera = higher_taxa(backbone, "genus")
        words = pd.Series([parse_name(name).words for name in unknown], unknown.index)
        binomials = pd.DataFrame({"genus": words.str[0], "species": words.str[:2].str.join(" ")})
        binomials = binomials[words.str.len() > 1]
        placed = binomials[binomials["genus"].isin(genera.index)]
        matches.loc[placed.index, list(LINEAGE)] = genera.loc[placed["genus"]].to_numpy()
        matches.loc[placed.index, "species"] = placed["species"]
        if len(placed):
            logger.warning(
                "The model's taxonomy lacks %d of the candidates, such as `%s`. Each is ranked as "
                "a species of its genus.",
                *(len(placed), placed["species"].iloc[0]),
            )
    for row in matches[matches["species"].isna()].fillna("").itertuples():
        logger.warning("Candidate `%s` is left out: %s. %s", row.name, row.outcome, row.notes)
    if matches["species"].isna().all():
        raise ZiceError("No name among the candidates is a species of the backbone.")
    return matches.dropna(subset="species").drop_duplicates("species")
