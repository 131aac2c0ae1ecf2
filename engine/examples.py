"""The data sets that come with the program. Their sources are in resources/examples/README.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from .about import RESOURCES
from .dataset import Dataset
from .project import Project
from .readers import ReadOptions, read
from .text import Locale, Text


@dataclass(frozen=True)
class Example:
    key: str
    title: Text
    description: Text
    page: str
    options: Mapping[str, object] = field(default_factory=dict)

    def open(self, locale: Locale) -> Project:
        dataset = read(RESOURCES / "examples" / f"{self.key}.csv", ReadOptions())
        words = {english.template: locale.text(english) for english in _COLUMNS}
        return Project(replace(dataset.renamed(words), name=locale.text(self.title))).with_options(self.options)


EXAMPLES = {
    example.key: example
    for example in (
        Example(
            "worked-example",
            Text("Worked example"),
            Text("Ten rows and two variables, to follow by hand"),
            "geometry",
            {"matrix": "covariance", "angle": 15},
        ),
        Example(
            "height-salary",
            Text("Height and salary"),
            Text("Metres beside soles: why scale matters"),
            "matrices",
            {"matrix": "covariance"},
        ),
        Example("iris", Text("Iris"), Text("150 flowers of three species"), "biplot"),
        Example("wine", Text("Wine"), Text("The chemistry of 178 Italian wines"), "biplot", {"group": "cultivar"}),
        Example("penguins", Text("Penguins"), Text("344 Antarctic penguins, with a few gaps"), "biplot"),
    )
}


def cloud(count: int, correlation: float, deviations: tuple[float, float], seed: int, locale: Locale) -> Project:
    """Random points whose own correlation and deviations, not just those they were drawn from, are as asked."""
    draws = np.random.default_rng(seed).standard_normal((count, 2))
    white = np.linalg.qr(draws - draws.mean(axis=0))[0] * np.sqrt(count - 1)
    values = white @ np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]]) * deviations
    name = locale.text(Text("Cloud with r = {r}", r=correlation))
    return Project(Dataset(name, ("x1", "x2"), values + 3 * np.array(deviations))).with_options(
        {"matrix": "covariance"}
    )


# The examples' column names are ours, so unlike a user's they are translated.
_COLUMNS = (
    *(Text("height (m)"), Text("salary (soles)"), Text("species"), Text("island"), Text("sex")),
    *(Text("sepal length"), Text("sepal width"), Text("petal length"), Text("petal width")),
    *(Text("bill length"), Text("bill depth"), Text("flipper length"), Text("body mass")),
    *(Text("malic acid"), Text("ash"), Text("ash alkalinity"), Text("magnesium"), Text("phenols")),
    *(Text("flavanoids"), Text("non-flavanoids"), Text("proanthocyanins")),
    *(Text("colour"), Text("hue"), Text("proline")),
)
