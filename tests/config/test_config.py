"""How settings are read, laid over one another and checked."""

import re
from pathlib import Path

import pytest
import yaml
from workflows import ROOT, snakemake

from zice.config.config import Config
from zice.config.loading import load_config, read_layer, read_layers
from zice.config.writing import config_text
from zice.errors import ZiceError

SHIPPED = (ROOT / "config.yaml").read_text()
OWN = "illustrations:\n  path: plates\ntaxonomy:\n  backbone: plates\n"
CUB = {"dataset": "cub"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plates").mkdir()


@pytest.fixture(params=["in the checkout", "elsewhere"])
def load(request):
    """Loads a `--configfile`, with and without the shipped config.yaml beneath it."""
    beneath = [yaml.safe_load(SHIPPED)] if request.param == "in the checkout" else []
    return lambda *layers: load_config(*beneath, *layers)


def load_text(text, encoding="utf-8"):
    Path("config.yaml").write_bytes(text.encode(encoding))
    return load_config(read_layer(Path("config.yaml")))


def without_line(key):
    text, count = re.subn(rf"^ *{key}.*\n", "", SHIPPED, flags=re.MULTILINE)
    assert count == 1
    return text


def test_config_yaml_shows_every_setting_at_its_default():
    shown = read_layer(ROOT / "config.yaml")
    assert load_config(shown) == load_config()
    for name, value in load_config().model_dump().items():
        assert name in shown
        if isinstance(value, dict) and name not in {"models", "encoders"}:
            assert set(shown[name]) == set(value)
    assert set(shown["models"]) == set(load_config().models)
    assert set(shown) == {"replace", *Config.model_fields}


def test_config_yaml_is_written_from_the_classes():
    assert config_text() == SHIPPED, "run `zice config > config.yaml`"


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (
            {"training": {"learning_rat": 1}},
            "training.learning_rat: no such setting; did you mean `learning_rate`",
        ),
        (
            {"models": {"best": {"shrinkage": 2}}},
            "shrinkage: Input should be less than or equal to 1",
        ),
        (
            {"illustrations": {"path": "nowhere.csv"}},
            "illustrations.path: nowhere.csv does not exist",
        ),
        ({"illustrations": {"path": str(ROOT)}}, "taxonomy.backbone"),
        ({"models": {"best": {"encoder": "vgg"}}}, "`vgg` is not in `encoders`"),
        ({"models": {"paper": None}}, "needs the model `paper`"),
        ({"name": "../elsewhere"}, "name: String should match"),
    ],
)
def test_a_wrong_config_names_the_cause(layer, cause):
    with pytest.raises(ZiceError, match=cause):
        load_config(layer)


def test_a_collection_never_borrows_from_the_demo():
    own = load_config({"illustrations": {"path": str(ROOT)}, "taxonomy": {"backbone": str(ROOT)}})
    assert own.embeddings_off == ["text", "photographs"] and own.results.name != "demo"
    assert "paper" in own.active_models and "hierarchy_text" not in own.active_models
    assert own.models["paper"].training.seeds == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWN + "illustrations:\n  decisions: []\n", "`illustrations` twice, on lines 1 and 5"),
        (OWN + "  'backbone': null\n", "`taxonomy.backbone` twice, on lines 4 and 5"),
        ("models: {best: {stacking: true, stacking: false}}", "`models.best.stacking` twice"),
        ("illustrations:\n\tpath: plates\n", "(?s)line 2.*spaces, not tabs"),
        ("refresh: {gbif: 2026-13-01}", "not valid YAML: month"),
        ("replace: models", "`replace` must be a list"),
        ("models: {mine: {encoder: fast}}", "models.mine: give its `method`"),
        ("illustrations: plates", "illustrations: Input should be a valid dictionary"),
    ],
)
def test_a_faulty_file_names_the_cause(text, cause):
    with pytest.raises(ZiceError, match=cause):
        load_text(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_alike(encoding):
    text = OWN + "note: Muséum\n"
    assert load_text(text.replace("\n", "\r\n"), encoding) == load_text(text)
    with pytest.raises(ZiceError, match="Save it as UTF-8"):
        load_text(text, "cp1252")


def test_an_anchor_is_no_repeat():
    text = "models:\n  one: &one {method: tree, shrinkage: 0.1}\n  two: {<<: *one, shrinkage: 0.2}"
    assert load_text(text).models["two"].shrinkage == 0.2


def test_the_workflow_refuses_a_repeat_in_any_configfile(tmp_path):
    Path("a.yaml").write_text(OWN + "illustrations:\n  decisions: []\n")
    Path("b.yaml").write_text("name: museum\n")
    done = snakemake(tmp_path, "all", "-n", "--configfile", "a.yaml", "b.yaml", check=False)
    assert done.returncode and "a.yaml gives `illustrations` twice" in done.stdout


def test_files_apply_in_turn_and_the_command_line_comes_last():
    Path("config.yaml").write_text(OWN + "name: first\ntraining: {seeds: 1, ways: 3}\n")
    Path("a.yaml").write_text("training: {ways: 4}\nbenchmark: {methods: {a: {method: sae}}}")
    Path("b.json").write_text('{\n\t"benchmark": {"methods": {"b": {"method": "cdl"}}}\n}')
    values = {"name": "null", "models": {"text": "null"}, "commons": {"width": "500"}}
    config = load_config(*read_layers([Path("a.yaml"), Path("b.json")], values, []))
    assert (config.training.seeds, config.training.ways, config.commons.width) == (1, 4, 500)
    assert list(config.benchmark.methods) == ["b"] and "text" not in config.models
    assert config.results == Path("results/collection")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--configfile", "a.yaml", "--configfile=b.yaml"], "--configfile is given twice"),
        (["--config", "name=a", "-C", "gpu=true"], "--config is given twice"),
        (["--config", "text={epochs: 1, epochs: 2}"], "`text.epochs` twice"),
    ],
)
def test_no_setting_of_the_command_line_is_lost(arguments, cause):
    with pytest.raises(ZiceError, match=cause):
        read_layers([], {"text": {"epochs": "2"}}, arguments)


def test_a_misnamed_config_does_not_start_the_demo():
    Path("config.yaml.txt").write_text(OWN)
    with pytest.raises(ZiceError, match=r"Give config\.yaml\.txt that name"):
        read_layers([], {}, [])


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("data", "plates"),
        ("illustrations.root", "plates"),
        ("illustrations.decisions", ["plates"]),
        ("photographs.path", "plates"),
        ("taxonomy.backbone", "plates"),
        ("taxonomy.corrections", "plates"),
        ("text.vectors", "plates"),
        ("text.folder", "plates"),
        ("verification.path", "plates"),
        ("verification.source", "gould"),
        ("labelling.model", "plates"),
        ("gbif.use", "dump"),
        ("inaturalist.use", True),
        ("inaturalist2018.use", True),
        ("bhl.use", True),
        ("benchmark.folder", "plates"),
        ("benchmark.ready_features.mine", "plates"),
    ],
)
def test_the_demo_never_runs_where_an_input_is_set(setting, value):
    for key in reversed(setting.split(".")):
        value = {key: value}
    with pytest.raises(ZiceError, match=f"sets `{setting}`, but names no illustrations"):
        load_config(value)


def test_scans_alone_are_labelled_with_the_starter_or_a_given_model(load):
    scans = {"labelling": {"scans": "plates"}}
    alone = load(scans, {"data": "plates/..", "illustrations": {"decisions": ["plates"]}})
    assert alone.only_labels and not alone.is_demo and alone.results == Path("results/scans")
    assert alone.given_model == ROOT / "src/zice/starter"
    assert load(scans, {"labelling": {"model": "plates"}}).given_model == Path("plates")
    own = load(yaml.safe_load(OWN), scans)
    assert not own.only_labels and own.given_model is None
    with pytest.raises(ZiceError, match=r"sets `photographs\.path`, but names no illustrations"):
        load(scans, {"photographs": {"path": "plates"}})


def test_a_run_is_not_given_the_model_that_it_replaces():
    Path("results/museum/model").mkdir(parents=True)
    given = {"name": "museum", "labelling": {"scans": "plates", "model": "results/museum/model"}}
    assert load_config(given).only_labels
    with pytest.raises(ZiceError, match="this run fits that model"):
        load_config(yaml.safe_load(OWN), given)


def test_the_demo_takes_settings_that_are_no_input(load):
    assert load({"cache": "plates", "name": "trial", "text": {"epochs": 1}}).is_demo


def test_an_empty_section_sets_nothing(load):
    text = "illustrations:\nnote:\ntext: {exclude: }\nmodels: {paper: {training: }}\nencoders:\n"
    assert load(yaml.safe_load(text)) == load_config()
    with pytest.raises(ZiceError, match="`illustrations` is empty or null here"):
        load(yaml.safe_load(OWN), {"illustrations": None})


def test_one_method_replaces_the_others_and_null_drops_one(load):
    one = load({"benchmark": CUB | {"methods": {"eszsl": {"method": "eszsl"}}}}).benchmark.methods
    assert list(one) == ["eszsl"] and one["eszsl"].centre == [True]
    fewer = load({"benchmark": CUB | {"methods": {"cdl": None}}}).benchmark.methods
    assert len(fewer) == 6 and "cdl" not in fewer
    assert load({"inaturalist2018": {"md5": {}}}).inaturalist2018.md5 == {}


def test_one_model_changes_only_itself(load):
    models = load({"models": {"best": {"encoder": "fast"}, "fused": None}}).models
    assert models["best"].encoder == "fast" and len(models["best"].sources) == 4
    assert set(load_config().models) - set(models) == {"fused"}


def test_a_deleted_line_drops_its_entry_or_gives_the_default():
    default = load_config()
    assert set(default.models) - set(load_text(without_line("fused_hpl:")).models) == {"fused_hpl"}
    assert "sync_cs" not in load_text(without_line("sync_cs:")).benchmark.methods
    assert load_text(SHIPPED.replace(", stacking: false", "")).models["tree_image_text"].stacking
    assert load_text(without_line("ways:")) == default


def test_a_benchmark_network_takes_the_general_training(load):
    methods = {"network": {"method": "prototypical", "training": {"ways": 5}}}
    benchmark = CUB | {"methods": methods}
    config = load({"benchmark": benchmark, "training": {"dimensions": 8, "ways": 3}})
    training = config.benchmark.methods["network"].training
    assert (training.dimensions, training.ways) == (8, 5)
    with pytest.raises(ZiceError, match="only a collection has the target `tune`"):
        load({"benchmark": benchmark, "training": {"tuned": True}})


def test_a_benchmark_does_not_write_over_a_collection():
    assert load_config({"benchmark": CUB}).results == Path("results/cub")
