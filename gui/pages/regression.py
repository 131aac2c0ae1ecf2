"""The Regression page."""

from engine.analysis import Analysis
from engine.editing.columns import given_role
from engine.problems import Note
from engine.text import Text

from ..language import tr
from ..session import Session
from ..widgets import Picker, column, row, split
from .controls import NewSamples
from .page import Page

INVITATION = Note(
    Text(
        "Choose a response above. It leaves the analysed variables, and is regressed on the kept components, which "
        "unlike the variables are not correlated with each other."
    )
)


class RegressionPage(Page):
    key = "regression"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.response = Picker(Text("Response"), self._choose, named=True, widest=300)
        self.new_samples = NewSamples(session)
        self.effect = self.tabs("inflation", "vif")
        self.quality = self.tabs("cross-validation-curve", "predicted-observed")
        self.coefficients = self.tabs("regression-coefficients", "component-coefficients")
        self.tables = self.tabs("predictions", "regression-fit", "cross-validation", "fitted-values")
        left = column((self.effect, 1), (self.quality, 1), spacing=6)
        right = column((self.coefficients, 2), (self.tables, 1), spacing=6)
        self.compose([self.response, None, self.new_samples], row(split(left, right, 424, 480)))

    def obstacle(self, analysis: Analysis) -> Note | None:
        found = super().obstacle(analysis)
        return INVITATION if found and not analysis.problem and analysis.sample.is_plain else found

    def sync(self, analysis: Analysis) -> None:
        none = tr("(none)")
        self.response.offer([none, *analysis.dataset.numeric], analysis.roles.response or none)
        self.new_samples.sync(analysis)

    def _choose(self, name: str) -> None:
        if name not in self.session.project.dataset.numeric:
            self.session.set(response="")
        elif analysis := self.session.analysis:
            self.session.edit(lambda project: given_role(project, analysis.roles, [name], "response"))
