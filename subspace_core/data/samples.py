"""The small real datasets that come with scikit-learn."""

from dataclasses import dataclass

import numpy as np

from subspace_core.data.dataset import Dataset


@dataclass(frozen=True)
class Sample:
    title: str
    idea: str
    loader: str
    image_shape: tuple[int, int] | None = None

    def load(self) -> Dataset:
        from sklearn import datasets  # slow to import, and only needed once a sample is opened

        bunch = getattr(datasets, self.loader)()
        labels = np.asarray(bunch.target_names)[bunch.target]
        return Dataset(
            bunch.data,
            labels,
            image_shape=self.image_shape,
            feature_names=bunch.feature_names,
            name=self.title,
            origin={"sample": next(key for key, each in SAMPLES.items() if each is self)},
        )


SAMPLES = {
    "iris": Sample("Iris", "Four measurements of 150 flowers of three species (Anderson; Fisher).", "load_iris"),
    "wine": Sample("Wine", "The chemistry of 178 wines from three cultivars (Forina and others).", "load_wine"),
    "breast-cancer": Sample(
        "Breast cancer", "Cell nuclei from 569 tumours (Wolberg, Street and Mangasarian).", "load_breast_cancer"
    ),
    "digits": Sample(
        "Digits", "1,797 handwritten digits of 8 x 8 pixels (Alpaydin and Kaynak).", "load_digits", (8, 8)
    ),
}
