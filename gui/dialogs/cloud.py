"""Making up a cloud of points to play with."""

from collections.abc import Callable

from engine.examples import cloud
from engine.project import Project
from engine.text import Text

from ..language import locale
from .prompts import Dialog, form, real_box, whole_box


class CloudDialog(Dialog):
    def __init__(self, use: Callable[[Project], object]) -> None:
        super().__init__(Text("Generate a cloud"))
        self.count, self.seed = whole_box(30, 3, 1_000_000), whole_box(1, 0, 10**6)
        self.correlation = real_box(0.7, 1, 0.1, least=-1)
        self.spreads = [real_box(spread, 10**6, 1, least=0.01) for spread in (3, 2)]

        def generate() -> None:
            first, second = (box.value() for box in self.spreads)
            use(cloud(self.count.value(), self.correlation.value(), (first, second), self.seed.value(), locale()))

        self.accepted.connect(generate)
        self.setMinimumWidth(340)
        fields = {
            Text("Points"): self.count,
            Text("Correlation"): self.correlation,
            Text("Deviation of {name}", name="x1"): self.spreads[0],
            Text("Deviation of {name}", name="x2"): self.spreads[1],
            Text("Seed"): self.seed,
        }
        self.finish(form(fields), Text("Generate"))
