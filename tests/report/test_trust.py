"""The saved model's figures by group, and what the report makes of them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint
from zoo import SPECIES, exemplars_of

from zice.config.config import Config
from zice.config.models import Tree
from zice.labelling.building import species_table
from zice.labelling.fitting import fit_final_model
from zice.labelling.quality import quality_table, summary
from zice.report.html.table import Table
from zice.report.results import Results
from zice.report.sections.trust import trust_section
from zice.taxonomy.groups import animal_groups

CANDIDATES = SPECIES[:96]  # 32 each of birds, mammals and insects


def plates(count, group, rank, right=True, inherited=False):
    row = {"group": group, "inherited": inherited, "source": group, "safe_rank": rank}
    row |= {"safe_right": right if rank else None, "turned_away": False}
    return [row | {"first_species": rank == "species", "first_family": right}] * count


TRIALS = pd.DataFrame(
    [
        *plates(10, "birds", "species"),
        *plates(35, "birds", "family"),
        *plates(5, "birds", "order", right=False),
        *plates(30, "birds", None),
        *plates(1, "molluscs", "species"),
        *plates(3, "mammals", "class"),
        *plates(40, "mammals", "order", inherited=True),
        *plates(20, "mammals", "order", right=False, inherited=True),
        *plates(49, "not animals", None, inherited=True),
        *plates(1, "not animals", "class", right=False, inherited=True),
    ]
)


def section(folder, trials):
    quality = quality_table(trials, CANDIDATES)
    quality.to_csv(folder / "quality.csv", index=False)
    told = ["It learnt.", *summary(quality, True), "Its books are few."]
    (folder / "model.json").write_text(json.dumps({"summary": told}))
    blocks = trust_section(Results(Config(), {"model": folder})).blocks
    return blocks, {block.name: block for block in blocks if isinstance(block, Table)}


def test_the_summary_says_whose_plates_were_asked():
    own, base = plates(3, "birds", "order"), plates(5, "birds", "order", inherited=True)
    for rows, from_starter, starts in (
        (own, True, ["On 3 plates"]),
        (base, True, ["On 5 plates (all of them the starter's)"]),
        (
            own + base,
            False,
            ["On 8 plates (5 of them the earlier model's)", "On 3 of your own plates"],
        ),
    ):
        told = summary(quality_table(pd.DataFrame(rows), CANDIDATES), from_starter)
        assert [sentence.split(",")[0] for sentence in told] == starts


@pytest.mark.parametrize(
    ("lineage", "group"),
    [
        (("Chordata", None, "Perciformes", "Percidae"), "fishes"),
        (("Chordata", "Squamata", None, "Viperidae"), "reptiles and amphibians"),
        (("Chordata", "Ascidiacea", None, "Cionidae"), "other animals"),
        (("Arthropoda", "Insecta", "Lepidoptera", None), "butterflies and moths"),
        (("Arthropoda", "Insecta", "Coleoptera", None), "beetles"),
        (("Arthropoda", "Insecta", None, None), "other insects"),
        (("Arthropoda", "Arachnida", "Araneae", None), "other arthropods"),
    ],
)
def test_groups(lineage, group):
    table = pd.DataFrame([lineage], columns=["phylum", "class", "order", "family"], dtype="str")
    assert animal_groups(table).item() == group


def test_each_group_has_its_counts_and_wilsons_intervals():
    quality = quality_table(TRIALS, CANDIDATES).set_index(["origin", "group"])
    birds = quality.loc["own", "birds"]
    assert birds[["images", "books", "candidates"]].tolist() == [80, 1, 32]
    for share, hits, count in (("safe_answer", 50, 80), ("safe_right", 45, 50)):
        expected = np.array([hits / count, *proportion_confint(hits, count, method="wilson")])
        figures = birds[[share, f"{share}_low", f"{share}_high"]].tolist()
        assert figures == pytest.approx(100 * expected, abs=0.051)
    assert birds.filter(like="ends_at").sum() == pytest.approx(birds["safe_answer"], abs=0.2)
    assert quality["images"].xs("mammals", level=1).to_dict() == {
        "all": 63,
        "own": 3,
        "inherited": 60,
    }


def test_the_report_keeps_own_plates_apart_and_says_what_to_expect(tmp_path):
    (_, overall, points, *_), tables = section(tmp_path, TRIALS)
    assert "on 84 of this collection's plates" in overall and "64% got a safe answer" in overall
    assert overall.endswith("Its books are few.")
    birds, mammals, unknown, care_for_all, care, not_animals = points
    assert care_for_all.startswith("Take care with all animals. On the starter's plates")
    assert birds == "Expect a family or finer for birds."
    assert mammals == "Expect an order or finer for mammals, going by the starter's plates."
    assert "molluscs" in unknown and "birds" not in unknown
    assert care.startswith("Take care with mammals. On the starter's plates, only 67%")
    assert "Of 50 images without an animal" in not_animals and "2.0%" in not_animals

    own, inherited = tables["trust"], tables["trust-inherited"]
    assert own.values["Plates tested"]["Mammals"] == 3 and "this collection's" in own.caption
    assert inherited.values["Plates tested"]["Mammals"] == 60 and "starter's" in inherited.caption
    molluscs = next(row for row in own.rows if row[0].text == "Molluscs")
    assert molluscs[3].text == "too few plates" and molluscs[-1][:2] == ("100%", "21–100")


@pytest.mark.parametrize(("inherited", "whose"), [(False, "collection's"), (True, "starter's")])
def test_plates_of_one_origin_give_one_table(tmp_path, inherited, whose):
    _, tables = section(tmp_path, TRIALS.assign(inherited=inherited))
    assert list(tables) == ["trust"] and whose in tables["trust"].caption


def test_a_model_without_safe_answers_or_without_a_test_says_so(tmp_path):
    blocks, _ = section(tmp_path, pd.DataFrame(plates(30, "birds", None)))
    assert "0% got a safe answer. " in blocks[1] and "Expect no safe answer" in blocks[2][0]
    (tmp_path / "quality.csv").unlink()
    (said,) = trust_section(Results(Config(), {"model": tmp_path})).blocks
    assert said.startswith("It learnt.")


def test_the_trials_name_each_answer_and_judge_it_by_the_caption():
    labels = np.repeat(np.arange(0, 128, 2), 4)
    exemplars = exemplars_of(labels)
    exemplars = replace(exemplars, features=exemplars.features.copy())
    exemplars.features[0] = exemplars.features[-1]  # a spider under a bird's name
    _, trials = fit_final_model(exemplars, species_table(exemplars, []), Tree(stacking=False), 0.9)
    assert sorted(trials["digest"]) == sorted(exemplars.table["digest"])
    assert (trials["first_species"] == (trials["first_guess"] == trials["species"])).all()
    answered, lineages = trials.dropna(subset="safe_rank"), SPECIES.set_index("species", drop=False)
    for row in answered.itertuples():
        assert row.labelled_taxon == lineages.loc[row.species, row.safe_rank]
        assert row.safe_right == (row.safe_taxon == row.labelled_taxon)
    spider = answered.set_index("digest").loc["0-0"]
    assert not spider["safe_right"] and spider["safe_taxon"] in set(SPECIES.iloc[126])
