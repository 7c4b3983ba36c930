"""Whether a scan shows an animal, a plant, text or something else."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from zice.arrays import Floats, Ints
from zice.models.base import NAME_SCALE

ANIMAL = "animal"
SUBJECTS = {
    ANIMAL: "bird, mammal, fish, reptile, snake, frog, insect, butterfly, caterpillar, beetle, "
    "spider, crab, sea shell, snail, octopus, worm, coral, sea anemone, jellyfish, hydroid, "
    "sponge, bryozoan, starfish, sea urchin, plankton, fossil animal, animal skeleton",
    "plant": "flowering plant, flower, tree, fern, moss, grass, fruit, leaves, seaweed, mushroom, "
    "lichen",
    "text": "page of text, title page, book cover, bookplate, handwritten letter, table of numbers",
    "other": "map, portrait of a person, building, landscape, mineral, machine, diagram, ornament, "
    "coat of arms, ship, tool, sculpture",
}
CONTENTS = np.array(list(SUBJECTS))
PROMPTS = {
    f"an illustration of {subject}": number
    for number, subjects in enumerate(SUBJECTS.values())
    for subject in subjects.split(", ")
}
SUBJECT_NAMES = ", ".join(SUBJECTS.values()).split(", ")
PROBE_PENALTY = 0.1


@dataclass(frozen=True)
class ContentModel:
    """An image-text model's likeness to many subjects, corrected by a probe on real images."""

    subjects: Floats  # (subjects, d), of unit length
    contents: Ints  # (subjects,): rows of `CONTENTS`
    probe: Floats  # (d + 1,): what is added to the log-odds of an animal; its offset is last

    @classmethod
    def fit(cls, subjects: Floats, plates: Floats, not_animals: Floats) -> Self:
        """`subjects` are the vectors of `PROMPTS`. Without `not_animals`, they alone decide."""
        probe = np.zeros(plates.shape[1] + 1)
        if len(not_animals):
            from sklearn.linear_model import LogisticRegression

            regression = LogisticRegression(alpha=PROBE_PENALTY, class_weight="balanced")
            is_animal = np.repeat([True, False], [len(plates), len(not_animals)])
            regression.fit(np.vstack([plates, not_animals]), is_animal)
            probe = np.append(regression.coef_, regression.intercept_)
        return cls(subjects, np.array(list(PROMPTS.values())), probe)

    def animal_odds(self, features: Floats) -> Floats:
        """The log-odds that each image shows an animal."""
        likeness = self._likeness(features)
        correction = features @ self.probe[:-1] + self.probe[-1]
        return likeness[:, 0] - np.logaddexp.reduce(likeness[:, 1:], axis=1) + correction

    def __call__(self, features: Floats) -> np.ndarray:
        """One of `CONTENTS` for each image."""
        otherwise = CONTENTS[1 + self._likeness(features)[:, 1:].argmax(axis=1)]
        return np.where(self.animal_odds(features) >= 0, ANIMAL, otherwise)

    def subject(self, features: Floats) -> str:
        """The one of `SUBJECTS` that an image is most like."""
        return SUBJECT_NAMES[int((self.subjects @ features).argmax())]

    def _likeness(self, features: Floats) -> Floats:
        logits = NAME_SCALE * features @ self.subjects.T
        return np.column_stack(
            [
                np.logaddexp.reduce(logits[:, self.contents == n], axis=1)
                for n in range(len(CONTENTS))
            ]
        )
