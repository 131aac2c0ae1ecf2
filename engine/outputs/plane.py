"""Rows and variables in the plane of two components, styled as the View asks."""

from dataclasses import replace

import numpy as np

from ..analysis import Analysis, extras
from ..analysis.extras import OtherRows
from ..analysis.roles import require_columns
from ..arrays import Floats, Ints
from ..figures import Arrows, Axis, Groups, Ids, Ink, Line, Mark, Points, Scale
from ..once import once
from ..problems import NotApplicable, UserError
from ..stats import description, regions
from ..text import Joined, Text
from ..view import ELLIPSES, MEASURES, View
from .shapes import strongest
from .wording import rotation_note

MOST_GROUPS = 100
MOST_OUTLINED = 12
MOST_LABELLED_ROWS = 60
# Up to the first number, every variable gets an arrow; beyond it, at most the second number of them do.
ALL_ARROWS, STRONGEST_ARROWS = 50, 16
DIRECTIONS = 24
NOWHERE = np.empty(0)


def axes_of(analysis: Analysis, view: View) -> tuple[int, int]:
    """The places of the two plotted components. Ones that no longer exist give way to the first."""
    if analysis.fit.rank < 2:
        raise NotApplicable(Text("The rows lie on one straight line, so there is one component and no plane to draw."))
    first, second = (
        view.axes if len(set(view.axes)) == len(view.axes) == 2 and max(view.axes) <= analysis.fit.rank else (1, 2)
    )
    return first - 1, second - 1


def groups_of(analysis: Analysis, name: str | None) -> Groups | None:
    """Over the rows that have scores; None if there are too many to tell apart."""
    if name is None or len((column := analysis.dataset.categories(name)).levels) > MOST_GROUPS:
        return None
    return analysis.remember(
        f"groups {name}", None, lambda: Groups(name, column.codes[analysis.sample.rows], column.levels)
    )


def category_means(analysis: Analysis, name: str, scores: Floats) -> tuple[Groups, description.Categories]:
    if (groups := groups_of(analysis, name)) is None:
        raise NotApplicable(
            Text("{name} has more than {most} different values, too many for groups.", name=name, most=MOST_GROUPS)
        )
    return groups, description.categories(scores, groups.codes, len(groups.names))


def category_names(groups: Groups) -> list[str]:
    """Such as "sex: female"; but "cultivar 1" says its column already."""
    column = str(groups.title)
    return [level if level.startswith(f"{column} ") else f"{column}: {level}" for level in map(str, groups.names)]


def quantity_loadings(analysis: Analysis, scores: Floats) -> tuple[Floats, Ints]:
    return extras.correlations(analysis.column(analysis.roles.quantities), scores, ranked=analysis.sample.ranked)


class Plane:
    def __init__(self, analysis: Analysis, view: View) -> None:
        self.analysis, self.view = analysis, view
        self.places = list(axes_of(analysis, view))
        self.principal, self.components = analysis.reaching(max(self.places) + 1)
        self.names = [self.components.names[place] for place in self.places]
        self.variances, self.percents = self.components.variances[self.places], self.components.percents[self.places]
        self.rotated = min(self.places) < self.components.rotated
        # What is not drawn, or is drawn in a way that needs saying.
        self._notes: list[Text] = []
        if self.rotated and (note := rotation_note(analysis)):
            self._notes.append(note)

    @property
    def note(self) -> Text | None:
        return Joined(*self._notes) if self._notes else None

    def axis(self, side: int, span: tuple[float, float] | None = None) -> Axis:
        return Axis(Text("{name} ({percent:.1f}%)", name=self.names[side], percent=self.percents[side]), span)

    @once
    def _spanning(self) -> list[int]:
        """Rotated axes are no orthogonal projection, so quality is judged on all the kept components that they mix."""
        return sorted({*self.places, *range(self.components.rotated if self.rotated else 0)})

    @once
    def variable_cos2(self) -> Floats:
        quality: Floats = np.square(self.principal.loadings[:, self._spanning]).sum(axis=1)
        return quality

    def contributions(self, values: Floats, to: str = "plane") -> Floats:
        """From scores or coordinates. To the plane, it is the mean of those to its axes, weighted by variance."""
        sides = {"x": slice(1), "y": slice(1, 2)}.get(to, slice(2))
        squares, variances = np.square(values[:, self.places[sides]]), self.variances[sides]
        totals = squares.sum(axis=0)
        shares: Floats = squares @ (100 * variances / variances.sum() / np.where(totals, totals, np.nan))
        return shares

    @once
    def variable_contributions(self) -> Floats:
        return self.contributions(self.components.coordinates)

    @once
    def row_cos2(self) -> Floats:
        shown = np.square(self.principal.raw_scores[:, self._spanning]).sum(axis=1)
        whole = self.analysis.fit.row_squares
        quality: Floats = shown / np.where(whole, whole, np.nan)
        return quality

    @once
    def row_contributions(self) -> Floats:
        return self.contributions(self.components.raw_scores)

    def positions(self, scale: Floats) -> tuple[Floats, Floats]:
        """The rows' raw scores times `scale`. They stay the same arrays, so a plot can keep what it made of them."""
        return self.analysis.remember(
            "positions",
            (*self.places, *scale.tolist()),
            lambda: (
                self.components.raw_scores[:, self.places[0]] * scale[0],
                self.components.raw_scores[:, self.places[1]] * scale[1],
            ),
        )

    def row_marks(self, scale: Floats, *, most_labelled: int = MOST_LABELLED_ROWS) -> list[Mark]:
        analysis, view = self.analysis, self.view
        x, y = self.positions(scale)
        colour = self._style(view.colour_by or analysis.roles.group)
        marker, size = self._style(view.marker_by, groups=True), self._style(view.size_by, groups=False)
        labelled = view.labels == "all" or (view.labels == "auto" and len(x) <= most_labelled)
        points = Points(
            x=x,
            y=y,
            ids=Ids("row", analysis.sample.rows),
            labels=analysis.row_labels,
            colour=colour,
            marker=marker if isinstance(marker, Groups) else None,
            size=size if isinstance(size, Scale) else None,
            labelled=labelled,
            priority=x * x + y * y if labelled else None,
        )
        if view.least_cos2 or 0 < view.top_rows < len(x):
            drawn = _filtered(self.row_cos2, self.row_contributions, view.least_cos2, view.top_rows)
            points = _only(points, drawn)
            points = replace(points, labelled=labelled or (view.labels == "auto" and len(drawn) <= most_labelled))
            self._notes.append(Text("{shown} of {count} rows pass the filter.", shown=len(drawn), count=len(x)))
        groups = colour if isinstance(colour, Groups) else None
        under, over = self._outlines(x, y, groups) if groups else ([], [])
        return [*under, points, *over, *self._extra_rows(scale), *self._categories(x, y)]

    def arrow_marks(self, tips: Floats, *, quantities: Floats | None = None, rest: bool = False) -> list[Mark]:
        """`tips` is p × 2. With `rest`, variables that are too many for arrows are drawn as faint points."""
        analysis, view, count = self.analysis, self.view, len(tips)
        drawn = _filtered(self.variable_cos2, self.variable_contributions, view.least_cos2, view.top_variables)
        thinned = Text("Arrows show the {shown} strongest of {count} variables.", shown=len(drawn), count=count)
        if not view.top_variables and len(drawn) > ALL_ARROWS:
            drawn = self._strongest_each_way(drawn)
            thinned = Text(
                "Arrows show {shown} of {count} variables, each the strongest in its direction.",
                shown=len(drawn),
                count=count,
            )
        names, ids = np.array(analysis.sample.variables, dtype=object), analysis.variable_ids
        measures = {"cos2": self.variable_cos2, "contribution": self.variable_contributions}
        by = view.colour_variables_by
        arrows = Arrows(
            x=tips[drawn, 0],
            y=tips[drawn, 1],
            ink=Ink.TEXT,
            ids=Ids("variable", ids.values[drawn]),
            labels=names[drawn],
            labelled=view.labels != "none",
            priority=self.variable_contributions[drawn],
            colour=Scale(MEASURES[by], measures[by][drawn]) if by in measures else None,
        )
        marks: list[Mark] = [arrows]
        if len(drawn) < count:
            self._notes.append(thinned)
            if rest and count > ALL_ARROWS:
                marks.insert(
                    0, Points(x=tips[:, 0].copy(), y=tips[:, 1].copy(), ink=Ink.FAINT, ids=ids, labels=names, size=3.0)
                )
        if quantities is not None:
            extra = analysis.roles.quantities
            style = replace(
                arrows, ink=Ink.EXTRA, dashed=True, name=Text("Supplementary variables"), priority=None, colour=None
            )
            marks.append(
                replace(style, x=quantities[:, 0], y=quantities[:, 1], ids=analysis.ids_of(extra), labels=extra)
            )
        return marks

    def _strongest_each_way(self, places: Ints) -> Ints:
        """The strongest of very many variables are nearly copies of each other, and would be drawn as one wedge."""
        places = places[strongest(self.variable_contributions[places], len(places))]
        x, y = self.components.coordinates[:, self.places][places].T
        sectors = np.rint(np.arctan2(y, x) / (2 * np.pi) * DIRECTIONS) % DIRECTIONS
        return np.sort(places[np.sort(np.unique(sectors, return_index=True)[1])[:STRONGEST_ARROWS]])

    @once
    def quantity_tips(self) -> Floats | None:
        """The supplementary variables' correlations with the two components."""
        if not self.analysis.roles.quantities or not len(self.analysis.sample.rows):
            return None
        return quantity_loadings(self.analysis, self.components.raw_scores[:, self.places])[0]

    def _style(self, by: str | None, groups: bool | None = None) -> Groups | Scale | None:
        """Groups or a scale, as `groups` says or else as suits the column."""
        analysis, dataset = self.analysis, self.analysis.dataset
        if by is None or (by == "none" and by not in dataset.positions):
            return None
        if by in MEASURES and by not in dataset.positions:
            return Scale(MEASURES[by], self.row_cos2 if by == "cos2" else self.row_contributions)
        require_columns(dataset, [by], numeric=groups is False)
        if groups is None:
            groups = (
                by in dataset.texts
                or by in dataset.value_labels
                or by in (analysis.roles.group, *analysis.roles.categories)
            )
        if groups and (found := groups_of(analysis, by)):
            return found
        if by in dataset.numeric:
            return analysis.remember(
                f"scale {by}", None, lambda: Scale(by, dataset.values([by], analysis.sample.rows)[:, 0])
            )
        self._notes.append(
            Text("{name} has more than {most} different values, too many for groups.", name=by, most=MOST_GROUPS)
        )
        return None

    def _outlines(self, x: Floats, y: Floats, groups: Groups) -> tuple[list[Mark], list[Mark]]:
        """Marks for under the points and over them."""
        view = self.view
        sizes = np.bincount(groups.codes + 1)[1:]
        present = np.flatnonzero(sizes)
        # Many contours of whole groups hide each other, but those of their means do not.
        ellipse = "none" if view.ellipse == "normal" and len(present) > MOST_OUTLINED else view.ellipse
        if ellipse != view.ellipse:
            self._notes.append(Text("Contours are drawn for up to {most} groups.", most=MOST_OUTLINED))
        under: list[Mark] = []
        over: list[Mark] = []
        for code in present.tolist() if ellipse != "none" or view.hulls or view.centres else ():
            members = np.flatnonzero(groups.codes == code)
            points = np.column_stack([x[members], y[members]])
            if ellipse != "none" and len(points) >= 3:
                outline = regions.ellipse(points, ellipse)
                # That of a mean is small, and would be lost under its own points.
                layer, width = (over, 1.8) if ellipse == "mean" else (under, 1.1)
                layer.append(Line(x=outline[:, 0], y=outline[:, 1], ink=code, filled=True, width=width))
            if view.hulls:
                hull = regions.convex_hull(points)
                under.append(
                    Line(
                        x=hull[:, 0],
                        y=hull[:, 1],
                        ink=code,
                        filled=ellipse == "none",
                        width=1.0,
                        dashed=ellipse != "none",
                    )
                )
            if view.centres:
                centre = points.mean(axis=0)
                labels = [groups.names[code]]
                over.append(
                    Points(
                        x=centre[:1],
                        y=centre[1:],
                        ink=code,
                        size=8.5,
                        hollow=True,
                        labels=labels,
                        labelled=view.labels != "none",
                    )
                )
        if view.centres:
            over.append(Points(x=NOWHERE, y=NOWHERE, ink=Ink.MUTED, size=8.5, hollow=True, name=Text("Group centres")))
        if ellipse != "none" and (sizes >= 3).any():
            name = Text("Ellipse: {meaning}", meaning=ELLIPSES[ellipse])
            over.append(Line(x=NOWHERE, y=NOWHERE, ink=Ink.MUTED, filled=True, width=1.1, name=name))
        return under, over

    def _extra_rows(self, scale: Floats) -> list[Mark]:
        def mark(rows: OtherRows, name: Text, ink: Ink, ids: Ids | None) -> Points:
            x, y = (rows.data.times(self.components.weights[:, self.places]) * scale).T.copy()
            labelled = self.view.labels == "all" or (self.view.labels == "auto" and len(x) <= 20)
            return Points(x=x, y=y, ink=ink, name=name, ids=ids, labels=rows.labels, labelled=labelled, hollow=True)

        marks: list[Mark] = []
        try:
            if extra := self.analysis.supplementary_rows:
                marks.append(mark(extra, Text("Supplementary rows"), Ink.EXTRA, Ids("row", extra.ids)))
            if new := self.analysis.new_rows:
                marks.append(mark(new, Text("New samples"), Ink.TEXT, None))
        except UserError as error:
            self._notes.append(error.text)
        return marks

    def _categories(self, x: Floats, y: Floats) -> list[Mark]:
        marks: list[Mark] = []
        for name in self.analysis.roles.categories:
            if groups_of(self.analysis, name):
                groups, found = category_means(self.analysis, name, np.column_stack([x, y]))
                labels = category_names(groups)
                legend = None if marks else Text("Category means")
                centre_x, centre_y = found.means.T.copy()
                marks.append(
                    Points(
                        x=centre_x,
                        y=centre_y,
                        ink=Ink.EXTRA,
                        size=10.0,
                        name=legend,
                        labels=labels,
                        labelled=self.view.labels != "none",
                    )
                )
        return marks


def _filtered(cos2: Floats, contributions: Floats, least_cos2: float, most: int) -> Ints:
    passing = np.flatnonzero(np.nan_to_num(cos2) >= least_cos2)
    return np.sort(passing[strongest(contributions[passing], most)]) if most else passing


def _only(points: Points, drawn: Ints) -> Points:
    def part(style: object) -> object:
        if isinstance(style, Groups):
            return replace(style, codes=style.codes[drawn])
        if isinstance(style, Scale | Ids):
            return replace(style, values=style.values[drawn])  # type: ignore[arg-type]
        return style[drawn] if isinstance(style, np.ndarray) else style

    return replace(points, **{name: part(value) for name, value in vars(points).items()})  # type: ignore[arg-type]
