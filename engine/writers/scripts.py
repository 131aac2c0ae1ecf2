"""R and Python scripts that repeat an analysis, and the data that they read. The code is in resources/templates."""

import csv
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from .. import progress
from ..about import RESOURCES, VERSION
from ..analysis import Analysis, extras, rows, treatment
from ..arrays import Ints
from ..dataset import Dataset
from ..settings import RULES, step_name
from ..text import Label, Locale, Names, Text
from .delimited import batches
from .document import printable
from .files import replacing
from .remarks import REMARKS
from .scored import distinct, odd_reading

Lines = Iterable[Sequence[object]]


def write(analysis: Analysis, path: Path, file: Path, locale: Locale, keep: Sequence[Path | None]) -> list[Text]:
    """Write the script that is to become `path` into `file`, and its data beside `path`."""
    import jinja2

    kind, sample = path.suffix.lower()[1:], analysis.sample
    names = {part: f"{printable(path.stem)}-{kind}-{part}.csv" for part in ("data", "matrix")}
    beside = {names["data"]: _matrix(analysis) if analysis.dataset.is_matrix else _data(analysis)}
    if kind == "py" and analysis.settings.correlation == "polychoric":
        every = np.arange(len(sample.variables))
        beside[names["matrix"]] = [sample.variables, *sample.analysed.observed_correlation(every, every).tolist()]

    def remark(label: Label) -> str:
        return "\n".join(textwrap.wrap(printable(locale.text(label)), 100, initial_indent="# ", subsequent_indent="# "))

    templates = jinja2.Environment(
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    templates.filters |= {"literal": _literal, "remark": remark}
    source = (RESOURCES / "templates" / f"script.{kind}.jinja").read_text(encoding="utf-8")
    say = {key: remark(text) for key, text in REMARKS.items()}
    script = templates.from_string(source).render(_facts(analysis, locale), files=names, say=say)
    file.write_text(script, encoding="utf-8")
    with ExitStack() as stack:
        for name, lines in beside.items():
            temporary = stack.enter_context(replacing(path.with_name(name), keep))
            with temporary.open("w", encoding="utf-8", errors="replace", newline="") as stream:
                csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(lines)
    return [Text("The script reads {names}. Keep them in one folder.", names=Names(list(beside)))]


def _literal(text: str) -> str:
    """A string that R and Python read alike, and that no character can break out of."""
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _facts(analysis: Analysis, locale: Locale) -> dict[str, object]:
    """Columns are given by position, counted from 1, so that no name has to be spelled in code."""
    settings, sample, fit, roles = analysis.settings, analysis.sample, analysis.fit, analysis.roles
    learned, shown = sample.treatment, analysis.components
    inputs = learned.inputs if learned else sample.variables
    constant = np.setdiff1d(np.arange(len(learned.prepared.columns)), learned.varying) + 1 if learned else np.empty(0)
    described = _described(analysis) if learned else []
    place = {name: at for at, name in enumerate(described, 3)}
    gaps = bool(np.isnan(sample.measured).any())
    rule = RULES.get(settings.components, settings.components)
    reversed_items = set(settings.reverse)
    return {
        "opening": Text("Repeats an analysis that was made in Eigenscope {version}.", version=VERSION),
        "source": Text("Data: {name}", name=analysis.dataset.name),
        "kept_by": Text("The components to keep, as Eigenscope found them under the setting “{rule}”.", rule=rule),
        "reversed": Text("Reverse-keyed items: {names}.", names=Names(settings.reverse, 20)),
        "settings": settings,
        "convention": fit.convention,
        "is_matrix": learned is None,
        "from_matrix": learned is None or settings.correlation == "polychoric" or (gaps and not sample.fills),
        "smoothed": sample.analysed.smoothed,
        "gaps": gaps,
        "kept": analysis.kept,
        "rotation": settings.rotation if analysis.rotation else None,
        "two": fit.width == 2,
        "flips": sorted({number for number in settings.flip if number <= analysis.kept}),
        "names": [locale.text(name) for name in shown.names[: analysis.kept]],
        "first": len(described) + 3,
        "group": place.get(roles.group or ""),
        "response": place.get(roles.response or "") if sample.is_plain else None,
        "quantities": [place[name] for name in roles.quantities if name in place],
        "reverse": [at for at, name in enumerate(inputs, 1) if name in reversed_items],
        "steps": [(step, step_name(str(step))) for step in treatment.steps(settings)],
        "constant": constant.tolist(),
        "others": bool(analysis.supplementary_rows or analysis.new_rows),
        "adequacy": sample.is_plain and fit.rank == fit.width,
    }


def _described(analysis: Analysis) -> list[str]:
    """The columns that come before the variables in the data file."""
    roles = analysis.roles
    return list(dict.fromkeys(filter(None, (roles.group, roles.response, *roles.quantities))))


def _matrix(analysis: Analysis) -> Lines:
    dataset, names = analysis.dataset, analysis.sample.variables
    return [names, *dataset.values(names, dataset.slots(names)).tolist()]


def _data(analysis: Analysis) -> Iterator[Sequence[object]]:
    """Each row with what it is used for and its label, before any preparation. Edits and odd cells are settled."""
    dataset, learned, described = analysis.dataset, analysis.sample.treatment, _described(analysis)
    assert learned is not None
    columns = [*described, *learned.inputs]
    yield [*distinct(("use", analysis.roles.label or "row"), columns), *columns]
    for use, ids in (("active", analysis.chosen.active), ("supplementary", analysis.chosen.supplementary)):
        yield from _rows(use, analysis, dataset, ids, analysis.labels_of(ids).tolist(), columns)
    if (new := analysis.new_rows) and analysis.new_dataset:
        needed = learned.inputs if analysis.settings.prepare else learned.variables
        spelled = dict(zip(needed, extras.matched(analysis.new_dataset, needed), strict=True))
        theirs = [spelled.get(name) for name in columns]
        yield from _rows("new", analysis, analysis.new_dataset, new.ids, new.labels.tolist(), theirs)


def _rows(
    use: str, analysis: Analysis, dataset: Dataset, ids: Ints, labels: list[object], columns: Sequence[str | None]
) -> Iterator[Sequence[object]]:
    """A column that is None stays empty."""
    numeric = {place: name for place, name in enumerate(columns) if name and name in dataset.numeric}
    values, _ = rows.numbers(dataset, list(numeric.values()), ids, odd_reading(analysis))
    for part in batches(len(ids), len(columns)):
        progress.report(part.start / len(ids))
        block = np.full((len(ids[part]), len(columns)), "", dtype=object)
        block[:, list(numeric)] = np.where(np.isnan(values[part]), np.array("", dtype=object), values[part])
        if (group := analysis.roles.group) and columns[0] == group:
            block[:, 0] = dataset.categories(group).texts(ids[part])
        yield from ([use, label, *cells] for label, cells in zip(labels[part], block.tolist(), strict=True))
