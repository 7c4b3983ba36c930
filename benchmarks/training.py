"""Table 4's networks on generated features, against one dense network after another.

`training` fits the ten networks at ZICE's size for one epoch of 182 episodes, takes the validation
loss, maps all species, and scores the test plates. Ours run one to a core, as the workflow runs
them, and the baseline gives each network all cores. Its Cholesky factor is made beforehand.

One epoch is far from the end of training, so `training-small` compares accuracy after 25 epochs,
for two networks at a fifth of the size.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from benchmarks.dense_network import fit_dense
from benchmarks.hierarchy import dense_embedding
from benchmarks.inputs import inherited, noisy, random_tree
from benchmarks.measure import Bench, Measured, Row, measure, paired, processors
from zice.arrays import unit_rows
from zice.config.loading import load_config
from zice.config.models import Prototypical, Training
from zice.embeddings.hierarchy import hierarchy_embedding
from zice.evaluation.metrics import judge, summarise
from zice.models.base import Samples, Scorer, Task
from zice.models.prototypical import model as prototypical
from zice.parallel import cores
from zice.storage.atomic import atomic

GRID = {
    name: model for name, model in load_config().models.items() if isinstance(model, Prototypical)
}
ZICE_CLASSES = 7973


def rows(bench: Bench) -> Iterator[Row]:
    # The largest go first, so that no core is left with a large one at the end.
    names = sorted(GRID, key=lambda name: -len(GRID[name].sources))
    for ending, processor in processors().items():
        found, plain = paired(bench, *_sides(bench, ZICE_CLASSES, 1, names), processor)
        # Memory is left out, since ours is spread over several processes.
        yield Row(f"training{ending}", found.seconds, plain.seconds, "s")
        yield Row(f"training{ending}:top10", np.mean(found.result), np.mean(plain.result), "%")
    found, plain = (side() for side in _sides(bench, 1600, 25, ["paper", "fused"]))
    yield Row("training-small:top10", np.mean(found.result), np.mean(plain.result), "%")


def _sides(
    bench: Bench, classes: int, epochs: int, names: list[str]
) -> tuple[Callable[[], Measured], Callable[[], Measured]]:
    factor = bench.scratch / f"cholesky-{classes}.npy"
    if not factor.exists():
        with atomic(factor) as scratch:
            np.save(scratch, dense_embedding(random_tree(classes)).astype(np.float32))
    return (
        partial(measure, ours, classes, epochs, names),
        partial(measure, baseline, classes, epochs, names, factor),
    )


def generated_task(classes: int) -> tuple[Task, Samples]:
    """A task with ZICE's proportions, and its test plates."""
    lineages, random = random_tree(classes), np.random.default_rng(0)
    share, means = classes / ZICE_CLASSES, inherited(lineages, 2048)
    seen, validation, test = np.split(
        random.permutation(classes), [int(2569 * share), int(5271 * share)]
    )
    train = np.resize(seen, int(9098 * share))
    sources = {"hierarchy": hierarchy_embedding(lineages)}
    for name, vectors, covered in (
        ("text", inherited(lineages, 300), 3040),
        ("photographs", means, 547),
    ):
        sources[name] = unit_rows(noisy(vectors, 1, 0.5)) * (
            random.random((classes, 1)) < covered / ZICE_CLASSES
        )
    train, validation, test = (
        Samples(noisy(means[labels], seed), labels)
        for seed, labels in enumerate((train, validation, test), 2)
    )
    return Task(train, validation, lineages, sources), test


def top10(
    fit: Callable[[Task, Prototypical], Scorer], task: Task, test: Samples, epochs: int, name: str
) -> float:
    settings = GRID[name].model_copy(update={"training": Training(max_epochs=epochs)})
    scorer = fit(
        replace(task, embeddings={source: task.embeddings[source] for source in settings.sources}),
        settings,
    )
    lineages = task.lineages[test.labels]
    return summarise(judge(scorer.score(test.features, test.labels), lineages, lineages))["top10"]


def ours(classes: int, epochs: int, names: list[str]) -> Callable[[], list[float]]:
    global JOB  # forked workers inherit it, and the imports, at no cost
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1)])  # its first use imports more of torch
    JOB = partial(top10, prototypical.fit, *generated_task(classes), epochs)

    def work() -> list[float]:
        with ProcessPoolExecutor(cores(), get_context("fork"), threadpool_limits, (1,)) as pool:
            return list(pool.map(_job, names))

    return work


def _job(name: str) -> float:
    return JOB(name)


def baseline(
    classes: int, epochs: int, names: list[str], factor: Path
) -> Callable[[], list[float]]:
    torch.optim.Adam([torch.zeros(1)])
    task, test = generated_task(classes)
    task.embeddings["hierarchy"] = np.load(factor)
    return lambda: [top10(fit_dense, task, test, epochs, name) for name in names]
