"""Edits followed by other edits, by a reload or by a save: nothing is lost or changed without a word."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from engine import readers, storage
from engine.analysis import Analysis
from engine.editing import cells, columns, rows, tables
from engine.problems import UserError
from engine.project import open_source, with_new_rows
from engine.readers import Pasted, ReadOptions
from engine.text import Locale

HEADER = "town,zone,rain,sun,wind"
LINES = [
    "Lima,coast,1.0,7.2,4.0",
    "Cusco,hills,6.5,6.1,2.5",
    "Piura,coast,0.5,8.3,4.4",
    "Puno,hills,7.1,6.4,3.1",
    "Iquitos,forest,24.0,4.2,1.0",
    "Tarapoto,forest,12.0,5.0,1.6",
    "Ica,coast,0.2,8.9,3.7",
]


def written(path, lines=LINES, header=HEADER):
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


@pytest.fixture
def towns(tmp_path):
    return open_source(written(tmp_path / "towns.csv"), ReadOptions())


def reloaded(project, lines=LINES, header=HEADER):
    written(project.path, lines, header)
    return tables.reread(project)


def warnings(project):
    return " ".join(Locale("en").text(note.text) for note in project.dataset.notes if note.warning)


def fitted(project):
    analysis = Analysis(project).settle()
    assert analysis.problem is None
    return analysis


def column(project, name):
    return project.dataset.values([name])[:, 0].tolist()


def swapped(project):
    for old, new in (("rain", "spare"), ("sun", "rain"), ("spare", "sun")):
        project = columns.renamed(project, old, new)
    return project


@pytest.mark.parametrize(
    "change",
    [
        lambda project: cells.typed(project, 0, "rain", "9", "."),
        lambda project: cells.typed(project, 0, "zone", "desert", "."),
        lambda project: cells.with_row(project, {"rain": 3.0}),
        lambda project: columns.grouped(project, np.array([0]), "capital", "zone", "rest"),
        lambda project: tables.transposed(cells.typed(project, 0, "rain", "9", ".")),
        lambda project: tables.transposed(columns.renamed(project, "rain", "mm")),
    ],
)
def test_reloading_says_that_it_replaced_edits_even_after_a_save(towns, change, tmp_path):
    storage.save(change(towns), tmp_path / "work.eigenscope")
    again = tables.reread(storage.load(tmp_path / "work.eigenscope"))
    assert "Your edits" in warnings(again)
    assert warnings(tables.reread(again)) == ""


def test_turning_the_file_round_in_the_preview_says_so_too(towns):
    assert "Your edits" in warnings(tables.reread(cells.typed(towns, 0, "rain", "9", "."), ReadOptions(transpose=True)))


def test_an_added_column_follows_its_rows_and_names_those_that_it_cannot(towns):
    project = cells.typed(columns.with_empty_column(towns, "age"), 1, "age", "5", ".")
    turned = reloaded(project, LINES[::-1])
    assert (column(turned, "age")[5], warnings(turned)) == (5, "")
    assert "empty in age: Cuzco" in warnings(reloaded(project, [line.replace("Cusco", "Cuzco") for line in LINES]))


def test_a_new_column_in_the_file_does_not_take_the_place_of_the_users(towns):
    project = cells.typed(columns.with_empty_column(columns.renamed(towns, "rain", "mm"), "age"), 0, "age", "5", ".")
    for _ in range(2):
        project = reloaded(project, [f"{line},0.{at},1.{at}" for at, line in enumerate(LINES)], f"{HEADER},mm,age")
        assert [column(project, name)[0] for name in ("mm", "age", "mm (2)", "age (2)")] == [1, 5, 0, 1]


def test_swapped_names_hold_through_a_reload_and_for_new_samples(towns):
    assert column(tables.reread(swapped(towns)), "sun")[0] == 1
    assert with_new_rows(swapped(towns), towns.path).new_rows.values(["sun"])[0, 0] == 1


def test_a_renamed_variable_is_not_read_from_another_column_of_the_new_samples(towns):
    project = with_new_rows(towns, Pasted("rain\tsun\twind\tmm\n1.5\t2.5\t3.5\t99.5\n2.5\t1.5\t4.5\t98.5\n"))
    assert columns.renamed(project, "rain", "mm").new_rows.values(["mm"])[0, 0] == 1.5


def test_among_rows_with_one_label_the_same_one_stays_out(towns):
    lines = [*LINES, "Lima,coast,55.0,1.2,9.0"]
    project = rows.given_fate(reloaded(towns, lines), np.array([7]), "leave-out")
    assert reloaded(project, lines[::-1]).settings.leave_out == (1,)
    assert reloaded(project, lines[1:]).settings.leave_out == (7,)
    assert reloaded(project, [*LINES, "Lima,coast,5.5,1.2,9.0"]).settings.leave_out == (8,)
    assert "set aside" in warnings(reloaded(project, LINES))


def test_row_numbers_do_not_become_a_variable_when_the_file_is_sorted(tmp_path):
    lines, header = [f"{at},{line}" for at, line in enumerate(LINES, 1)], f"k,{HEADER}"
    project = open_source(written(tmp_path / "towns.csv", lines, header), ReadOptions())
    for each in (project, reloaded(project, sorted(lines, key=lambda line: line[2:]), header)):
        assert fitted(each).roles.variables == ("rain", "sun", "wind")


def test_a_chosen_label_that_turns_numeric_is_still_the_label(towns):
    lines = [f"{at * at + 0.5},{line.partition(',')[2]}" for at, line in enumerate(LINES)]
    assert fitted(reloaded(towns.with_options({"label": "town"}), lines)).roles.variables == ("rain", "sun", "wind")


def test_reloading_names_a_variable_that_is_gone(towns):
    assert "wind" in warnings(reloaded(towns, [line.rpartition(",")[0] for line in LINES], "town,zone,rain,sun"))


def test_a_filter_whose_value_is_gone_has_a_remedy(towns):
    project = reloaded(towns.with_options({"only": ["zone", "coast"]}), [x.replace("coast", "shore") for x in LINES])
    assert fitted(project.with_options(Analysis(project).settle().problem.remedies[0].options)).fit.count == 7


def test_moved_labels_follow_their_rows(towns):
    moved = {"biplot": {("row", 1): (1.0, 2.0), ("variable", 2): (3.0, 4.0)}}
    project = reloaded(replace(towns, view=replace(towns.view, moved_labels=moved)), LINES[::-1])
    assert project.view.moved_labels == {"biplot": {("row", 5): (1.0, 2.0), ("variable", 2): (3.0, 4.0)}}


@pytest.mark.parametrize(
    "change",
    [
        lambda project: columns.given_role(project, fitted(project).roles, ["zone"], "label"),
        lambda project: columns.given_role(project, fitted(project).roles, ["town"], "ignored"),
        lambda project: cells.typed(project, 1, "town", "Cuzco", "."),
        lambda project: cells.typed(project, 0, "town", "Cusco", "."),
    ],
)
def test_a_row_left_out_by_label_stays_out_when_labels_change(towns, change):
    assert fitted(change(towns.with_options({"leave_out": ["Cusco"]}))).sample.rows.tolist() == [0, 2, 3, 4, 5, 6]


def test_what_took_no_part_takes_none_after_transposing(towns):
    project = towns.with_options({"leave_out": ["Puno"], "exclude": ["wind"], "report_title": "Thesis"})
    once = tables.transposed(project)
    assert "Puno" not in fitted(once).roles.variables
    assert fitted(once).row_labels.tolist() == ["rain", "sun"]
    twice = tables.transposed(once)
    np.testing.assert_allclose(fitted(twice).fit.eigenvalues, fitted(project).fit.eigenvalues)
    assert twice.view.report_title == "Thesis"


def test_words_make_an_empty_column_one_of_text(towns):
    project = columns.with_empty_column(columns.with_empty_column(towns, "soil"), "age")
    project = project.with_options({"include": ["soil"]})
    project = cells.typed(cells.typed(project, 1, "age", "4", "."), 2, "soil", "clay", ".")
    assert project.dataset.texts["soil"].texts(np.arange(3)).tolist() == ["", "", "clay"]
    assert column(project, "age")[1] == 4
    assert fitted(project).roles.variables == ("rain", "sun", "wind")
    with pytest.raises(UserError):
        cells.typed(project, 0, "age", "old", ".")


def test_joining_keeps_every_column_whatever_its_name(towns):
    other = readers.read(
        Pasted("town\train\train (2)\nLima\t1.5\t2.5\nIca\t3.5\t4.5\nPuno\t0.5\t0.25\n"), ReadOptions()
    )
    assert tables.joined(towns, other).dataset.numbers[0].tolist() == [1, 7.2, 4, 1.5, 2.5]


def test_a_group_that_has_been_emptied_leaves_the_legend(towns):
    project = columns.grouped(towns, np.array([0]), "a", "mine", "rest")
    project = columns.grouped(project, np.array([0]), "b", "mine", "rest")
    assert project.dataset.texts["mine"].levels.tolist() == ["rest", "b"]


PLACES, NAMES = st.integers(0, 50), st.sampled_from(["rain", "sun", "zone", "age", "age (2)", "none", "Lima", "mine"])


class Editing(RuleBasedStateMachine):
    """Whatever is done, a refusal is in words, no setting names what is not there, and a saved copy is the same."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.file = written(Path(self.folder.name) / "towns.csv")
        self.project = open_source(self.file, ReadOptions())

    def teardown(self):
        self.folder.cleanup()

    def attempt(self, change, *arguments):
        try:
            self.project = change(self.project, *arguments)
        except UserError as error:
            assert Locale("es").text(error.text)

    def row(self, place):
        return place % self.project.dataset.row_count

    def name(self, place):
        return self.project.dataset.columns[place % len(self.project.dataset.columns)]

    @rule(row=PLACES, place=PLACES, text=st.sampled_from(["", "3,5", "-2", "Lima", "clay", "inf", "1e999"]))
    def type(self, row, place, text):
        self.attempt(cells.typed, self.row(row), self.name(place), text, ".")

    @rule(place=PLACES, name=NAMES)
    def rename(self, place, name):
        self.attempt(columns.renamed, self.name(place), name)

    @rule()
    def add_row(self):
        self.attempt(cells.with_row, {})

    @rule(name=NAMES)
    def add_column(self, name):
        self.attempt(columns.with_empty_column, name)

    @rule(row=PLACES, name=NAMES)
    def group(self, row, name):
        self.attempt(columns.grouped, np.array([self.row(row)]), name, "mine", "rest")

    @rule(place=PLACES, role=st.sampled_from(columns.Role.__args__))
    def give_role(self, place, role):
        self.attempt(columns.given_role, Analysis(self.project).roles, [self.name(place)], role)

    @rule(row=PLACES, fate=st.sampled_from(["leave-out", "supplementary", "active"]))
    def give_fate(self, row, fate):
        self.attempt(rows.given_fate, np.array([self.row(row)]), fate)

    @rule(place=PLACES)
    def filter(self, place):
        if len(levels := self.project.dataset.categories(self.name(place)).levels):
            self.project = self.project.with_options({"only": [self.name(place), *levels[:2]]})

    @rule()
    def transpose(self):
        self.attempt(tables.transposed)

    @rule()
    def join(self):
        other = Pasted("town\tzone\tage\nLima\ta\t1.5\nIca\tb\t<2\nPuno\ta\t0.5\nCusco\tb\t7.5\n")
        self.attempt(tables.joined, readers.read(other, ReadOptions()))

    @rule(
        lines=st.lists(st.sampled_from(LINES), min_size=4, max_size=9),
        header=st.sampled_from([HEADER, "town,rain,zone,sun,age", "name,mine,rain,sun,wind"]),
    )
    def reload(self, lines, header):
        written(self.file, lines, header)
        self.attempt(tables.reread)

    @invariant()
    def is_sound(self):
        analysis = Analysis(self.project)
        assert analysis.roles
        try:
            assert analysis.chosen
        except UserError as error:
            assert error.note.remedies
        storage.save(self.project, saved := self.file.with_suffix(storage.SUFFIX))
        copy, dataset = storage.load(saved), self.project.dataset
        assert replace(copy, dataset=dataset) == self.project
        assert Analysis(copy).roles.variables == analysis.roles.variables
        np.testing.assert_array_equal(*(each.values(list(dataset.numeric)) for each in (copy.dataset, dataset)))
        for name, words in dataset.texts.items():
            everyone = np.arange(dataset.row_count)
            assert copy.dataset.texts[name].texts(everyone).tolist() == words.texts(everyone).tolist()
        analysis.settle()


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=20, stateful_step_count=20)
