"""Search a network's learning rate and weight decay by tree-structured Parzen estimators."""

import optuna
import pandas as pd

from zice.config.models import Prototypical
from zice.models.base import Task
from zice.models.prototypical import model as prototypical

RANGES = {"learning_rate": (1e-5, 1e-2), "weight_decay": (1e-7, 1e-2)}


def tune(task: Task, settings: Prototypical, trials: int) -> pd.DataFrame:
    """Each trial's settings and `validation_loss`."""

    def validation_loss(trial: optuna.Trial) -> float:
        tried = {name: trial.suggest_float(name, *ends, log=True) for name, ends in RANGES.items()}
        return prototypical.fit(task, settings.with_training(**tried)).details["validation_loss"]

    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=max(trials // 3, 1))
    study = optuna.create_study(sampler=sampler)
    # The configured values go first, so tuning never ends worse than it began.
    configured = settings.training.model_dump()
    study.enqueue_trial(
        {name: min(max(configured[name], low), high) for name, (low, high) in RANGES.items()}
    )
    study.optimize(validation_loss, trials)
    rows = [trial.params | {"validation_loss": trial.value} for trial in study.trials]
    return pd.DataFrame(rows)
