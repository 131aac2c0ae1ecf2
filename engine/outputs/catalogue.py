"""The list of every result. The window, the command line, the reports and one contract test all loop over it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from ..analysis import Analysis
from ..figures import Figure, Panels, with_moved_labels
from ..problems import NotApplicable, UserError
from ..tables import Table
from ..text import Names, Text
from ..view import View

Content = Table | Figure | Panels | Text
Kind = Literal["table", "figure", "words"]
Builder = TypeVar("Builder", bound=Callable[[Analysis, View], Content])
# Says at once, with no computing, why an output is not on offer under these settings; or None if it is.
Need = Callable[[Analysis], Text | None]


@dataclass(frozen=True)
class Output:
    key: str
    kind: Kind
    page: str
    title: Text
    # How to read it.
    help: Text | None
    needs: tuple[Need, ...]
    # A slow output is computed only when it is asked for by name, and holds no other up.
    slow: bool
    builder: Callable[[Analysis, View], Content]

    @property
    def follows_selection(self) -> bool:
        return self.key.startswith("selected-")

    def withheld(self, analysis: Analysis) -> Text | None:
        try:
            return self._unmet(analysis)
        except UserError as error:
            return error.text

    def build(self, analysis: Analysis, view: View) -> Content:
        """Raises a UserError that gives the reason, where there is no such result."""
        if reason := self._unmet(analysis):
            raise NotApplicable(reason)
        content = self.builder(analysis, view)
        if isinstance(content, Figure | Panels) and self.key in view.moved_labels:
            return with_moved_labels(content, view.moved_labels[self.key])
        if isinstance(content, Table) and view.decimals is not None:
            return content.with_decimals(view.decimals)
        return content

    def _unmet(self, analysis: Analysis) -> Text | None:
        return next(filter(None, (need(analysis) for need in self.needs)), None)


CATALOGUE: dict[str, Output] = {}


def of_kind(kind: Kind) -> dict[str, Output]:
    return {key: output for key, output in CATALOGUE.items() if output.kind == kind}


def find(kind: Kind, key: str) -> Output:
    outputs = of_kind(kind)
    if key not in outputs:
        raise UserError(
            Text("There is no result named “{key}”. The choices are {keys}.", key=key, keys=Names(list(outputs), 99))
        )
    return outputs[key]


class Section:
    """Declares the outputs of one page. Each decorator takes a function of an Analysis and a View."""

    def __init__(self, page: str, *needs: Need) -> None:
        self._page, self._needs = page, needs

    def table(
        self, key: str, title: Text, help: Text, *needs: Need, slow: bool = False
    ) -> Callable[[Builder], Builder]:
        return self._declare(key, "table", title, help, needs, slow)

    def figure(
        self, key: str, title: Text, help: Text, *needs: Need, slow: bool = False
    ) -> Callable[[Builder], Builder]:
        return self._declare(key, "figure", title, help, needs, slow)

    def words(self, key: str, title: Text, *needs: Need, slow: bool = False) -> Callable[[Builder], Builder]:
        return self._declare(key, "words", title, None, needs, slow)

    def lead(self, headline: Text, slow: bool = False) -> Callable[[Builder], Builder]:
        """The page's headline, and the sentence under it that reads this data's result."""
        return self.words(f"{self._page}-lead", headline, slow=slow)

    def _declare(
        self, key: str, kind: Kind, title: Text, help: Text | None, needs: tuple[Need, ...], slow: bool
    ) -> Callable[[Builder], Builder]:
        def register(builder: Builder) -> Builder:
            CATALOGUE[key] = Output(key, kind, self._page, title, help, self._needs + needs, slow, builder)
            return builder

        return register
