"""The command line. It is handed the functions that need Qt, so that a run for tables never loads it."""

import argparse
import io
import locale as system
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from . import outputs
from .about import VERSION
from .api import OPTION_GROUPS, Result, Run, analyze
from .options import declared, updated
from .outputs.account import account
from .picture import PictureStyle
from .problems import NotApplicable, Remedy, UserError
from .tables import Table
from .text import LANGUAGES, Locale, Text
from .writers import printout
from .writers.document import Draw
from .writers.export import PICTURE_SUFFIXES, suffix_of

OpenWindow = Callable[[Path | None, Locale, str | None], int]
SUMMARY_TABLES = ("eigenvalues", "rotated-loadings", "loadings", "regression-coefficients", "new-outliers")
SUMMARY_ROWS = 30
# With no table named, JSON holds all that are quick and no larger than this.
MOST_CELLS_UNASKED = 100_000


class Chore(NamedTuple):
    """Something that is done in place of opening the window. `run` returns the exit status."""

    flag: str
    help: Text
    run: Callable[[Locale], int]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(
            Text("The command was not understood ({cause}). See “{command} --help”.", cause=message, command=self.prog)
        )


def run(arguments: Sequence[str], open_window: OpenWindow, draw: Draw, chores: Sequence[Chore] = ()) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    locale = Locale(_system_language())
    try:
        early = _Parser(prog="eigenscope", add_help=False, allow_abbrev=False)
        early.add_argument("--lang")
        language = updated(Run(), vars(early.parse_known_args(arguments)[0])).lang
        locale = Locale(language or locale.language)
        if arguments and arguments[0] == "analyze":
            _analyze(vars(_analyze_parser(locale).parse_args(arguments[1:])), locale, draw)
            sys.stdout.flush()
            return 0
        given = _window_parser(locale, chores).parse_args(arguments)
        chore: Chore | None = given.chore
        return chore.run(locale) if chore else open_window(given.file, locale, language)
    except UserError as error:
        hints = [hint for remedy in error.remedies if (hint := _hint(remedy, locale))]
        print(f"eigenscope: {locale.text(error.text)}", *hints, sep="\n", file=sys.stderr)
    except MemoryError:
        print(
            "eigenscope:",
            locale.text(Text("There is not enough free memory for this. Close other programs, or use fewer columns.")),
            file=sys.stderr,
        )
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return 2


def _system_language() -> str:
    names = [os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, [*names, system.getlocale()[0]]), "")
    return "es" if name.lower().startswith(("es_", "es:", "es.", "es-", "spanish")) or name == "es" else "en"


def _hint(remedy: Remedy, locale: Locale) -> str | None:
    """The flags that do what a remedy's button does, unless it only clears a setting or would be very long."""
    words: list[str] = []
    for name, value in remedy.options.items():
        given = list(value) if isinstance(value, list | tuple) else [value]
        if not 0 < len(given) <= 12:
            return None
        words.append("--" + name.replace("_", "-"))
        if value is None:
            words.append("N" if name in ("header_row", "sample_size") else "…")
        elif value is not True:
            typed = (str(each).replace("\t", "tab") for each in given)
            words += [each if re.fullmatch(r"[\w:.-]+", each) else f'"{each}"' for each in typed]
    return f"  {locale.text(remedy.label).rstrip('…')}: {' '.join(words)}" if words else None


def _window_parser(locale: Locale, chores: Sequence[Chore]) -> argparse.ArgumentParser:
    say = locale.text
    parser = _Parser(
        prog="eigenscope",
        description=say(Text("Principal component analysis that you can see.")),
        epilog=say(Text("Tables need no window: run “eigenscope analyze FILE”.")),
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=say(Text("The file to open.")))
    parser.add_argument("--lang", choices=LANGUAGES)
    parser.set_defaults(chore=None)
    for chore in chores:
        parser.add_argument(chore.flag, dest="chore", action="store_const", const=chore, help=say(chore.help))
    parser.add_argument("--version", action="version", version=f"eigenscope {VERSION}")
    return parser


def _analyze_parser(locale: Locale) -> argparse.ArgumentParser:
    def say(text: Text) -> str:
        return locale.text(text).replace("%", "%%")

    parser = _Parser(prog="eigenscope analyze", usage="%(prog)s FILE [options]", allow_abbrev=False)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=say(Text("The file to open.")))
    printed = parser.add_argument_group(say(Text("What comes out")))
    printed.add_argument(
        "--table",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY",
        help=say(Text("A table to print, in place of the summary.")),
    )
    printed.add_argument("--format", choices=("text", "csv", "json"), default="text")
    printed.add_argument("--list", action="store_true", help=say(Text("List the keys of the tables and figures.")))
    printed.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help=say(
            Text(
                "A file to write: a report (.docx, .pdf, .html), a workbook (.xlsx), a project (.eigenscope), a "
                "script (.R, .py), or the one --table as .csv."
            )
        ),
    )
    printed.add_argument(
        "--with-scores",
        action="store_true",
        help=say(Text("Write the data with its scores added, as .csv, .xlsx or .sav.")),
    )
    printed.add_argument("--figure", metavar="KEY", help=say(Text("The figure to write as .png, .svg or .pdf.")))
    for title, group in {**OPTION_GROUPS, Text("Pictures"): PictureStyle}.items():
        section = parser.add_argument_group(say(title))
        for item, option in declared(group):
            shape: dict[str, Any] = {"metavar": option.metavar or "|".join(option.choices or ())}
            if item.default is False:
                shape = {"action": argparse.BooleanOptionalAction}
            elif option.many:
                shape |= {"action": "extend", "nargs": "*"}
            section.add_argument("--" + item.name.replace("_", "-"), help=say(option.help), **shape)
    return parser


def _analyze(given: dict[str, Any], locale: Locale, draw: Draw) -> None:
    file, keys, form, listing, output, figure, with_scores = (
        given.pop(name) for name in ("file", "table", "format", "list", "output", "figure", "with_scores")
    )
    if listing:
        print(_listing(locale))
        return
    if file is None:
        raise UserError(Text("Name the file to analyse, before any option: eigenscope analyze FILE [options]."))
    picture = {item.name: given.pop(item.name) for item, _ in declared(PictureStyle)}
    for key in keys:
        outputs.find("table", key)
    suffix = output.suffix.lower() if output else None
    with_scores = with_scores or suffix == ".sav"
    if (figure or suffix in (".png", ".svg")) and not (figure and suffix in PICTURE_SUFFIXES):
        raise UserError(
            Text("A picture needs both --figure KEY and --output with a name that ends in .png, .svg or .pdf.")
        )
    if with_scores and not output:
        raise UserError(Text("--with-scores needs --output with a name that ends in .csv, .xlsx or .sav."))
    table = None
    if suffix == ".csv" and not with_scores:
        if len(keys) != 1:
            raise UserError(Text("A CSV file holds one table. Give one --table KEY, or --with-scores for the data."))
        table = keys.pop()
    elif output and not figure:
        # Before the analysis, which may be long.
        suffix_of(output, "data" if with_scores else "analysis")
    result = analyze(file, **given | {"lang": locale.language})
    if output:
        _warn(result.save(output, table=table, figure=figure, with_scores=with_scores, draw=draw, **picture))
    if keys or not output or (form != "text" and not table):
        _print(result, keys, form)
    else:
        _warn(result.notes)


def _warn(notes: Sequence[str]) -> None:
    print(*notes, sep="\n", end="\n" * bool(notes), file=sys.stderr)


def _listing(locale: Locale) -> str:
    lines = []
    for flag, found in (("--table", outputs.of_kind("table")), ("--figure", outputs.of_kind("figure"))):
        lines += [flag, *(f"  {key:<26}{locale.text(each.help or each.title)}" for key, each in found.items())]
    return "\n".join(lines)


def _tables(result: Result, keys: Sequence[str], notes: list[str], most_cells: int | None = None) -> dict[str, Table]:
    """Those that apply. The reason for each of the others is added to `notes`."""
    tables = {}
    for key in dict.fromkeys(keys):
        try:
            table = result.plain_table(key)
            if most_cells and table.shape[0] * table.shape[1] > most_cells:
                raise NotApplicable(Text("It is large, so it is printed only if --table names it."))
            table.require_whole()
            tables[key] = table
        except NotApplicable as error:
            notes.append(f"{key}: {result.locale.text(error.text)}")
    return tables


def _print(result: Result, keys: Sequence[str], form: str) -> None:
    notes, locale, catalogue = result.notes, result.locale, outputs.CATALOGUE
    if form == "json":
        quick = [key for key in result.tables if not (catalogue[key].slow or catalogue[key].follows_selection)]
        tables = _tables(result, keys or quick, notes, None if keys else MOST_CELLS_UNASKED)
        notes += [f"{key}: {locale.text(table.note)}" for key, table in tables.items() if table.note]
        printout.write_json(result.rows, result.variables, notes, tables, sys.stdout)
    elif form == "csv":
        for place, table in enumerate(_tables(result, keys or ["eigenvalues"], notes).values()):
            print(end="\n" * bool(place))
            printout.write_csv(table, sys.stdout)
        _warn(notes)
    else:
        tables = _tables(result, keys or [key for key in SUMMARY_TABLES if key in result.tables], notes)
        parts = [] if keys else list(map(locale.text, account(result.analysis, result.project.view).values()))
        parts += [
            printout.as_text(catalogue[key].title, table, locale, None if keys else SUMMARY_ROWS)
            for key, table in tables.items()
        ]
        print(*parts, *(["\n".join(f"* {note}" for note in notes)] if notes else []), sep="\n\n")
