"""The feature space: a supervised baseline, t-SNE maps, and the shift between collections."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC

from zice.arrays import Floats, unit_rows
from zice.dataset.tables import Dataset

FAMILIES, MIN_PLATES = 12, 5
MAX_PLATES = 3000  # an SVM and t-SNE grow faster than their input, and more would show no more


def largest_families(dataset: Dataset) -> pd.DataFrame:
    """Their plates, of species without photographs: the paper's encoder has seen the others."""
    plates = dataset.plates.query("label >= 0").sort_values("digest")
    plates = plates[dataset.classes["photographs"].to_numpy()[plates["label"]] == 0]
    sizes = plates["family"].value_counts().head(FAMILIES)
    families = sizes.index[sizes >= MIN_PLATES]
    chosen = plates[plates["family"].isin(families if len(families) > 1 else [])]
    return chosen.groupby("family").head(MAX_PLATES // 2).reset_index(drop=True)


def svm_predictions(features: Floats, families: pd.Series) -> pd.Series:
    """The predicted family of a stratified fifth of the plates."""
    train, test = train_test_split(families.index, test_size=0.2, stratify=families, random_state=0)
    return pd.Series(
        SVC().fit(features[train], families[train]).predict(features[test]), test, "str"
    )


def tsne(points: Floats, perplexity: float, iterations: int) -> Floats:
    reduced = PCA(min(50, *points.shape), random_state=0).fit_transform(points)
    perplexity = min(perplexity, (len(points) - 1) / 3)
    return TSNE(perplexity=perplexity, max_iter=iterations, random_state=0).fit_transform(reduced)


def separation(own: Floats, other: Floats) -> float:
    """The cross-validated AUROC, in %, of a linear classifier that tells two sets apart."""
    own, other = own[:MAX_PLATES], other[:MAX_PLATES]
    if (folds := min(5, len(own), len(other))) < 2:
        return float("nan")
    points = unit_rows(np.vstack([own, other]).astype(np.float32))
    sides = np.repeat([0, 1], [len(own), len(other)])
    scores = cross_val_score(LogisticRegression(), points, sides, scoring="roc_auc", cv=folds)
    return 100 * scores.mean()
