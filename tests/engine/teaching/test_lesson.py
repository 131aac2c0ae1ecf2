import re
from dataclasses import replace

import numpy as np
import pytest

from engine import analyze
from engine.about import RESOURCES
from engine.outputs import CATALOGUE
from engine.problems import UserError
from engine.stats import turning
from engine.teaching import lesson
from engine.teaching.facts import FACTS, Scene
from engine.teaching.lesson import LessonState
from engine.teaching.tasks import TASKS
from engine.text import ENGLISH
from tests.engine.teaching.teaching_data import LOCALES, example, factors, holed, matrix, of, singular, solved


def entered(project, step):
    return LessonState(*solved(project, **step.options), frozenset(step.show))


def played(project, locale):
    """Do every task by its solution. Gives each step's words on entering, and the numbers of those with no task."""
    texts, idle = [], []
    for number, step in enumerate(lesson.steps(locale.language), start=1):
        state = entered(project, step)
        texts.append(f"{step.text(state, locale)} {step.task_text(state, locale)}")
        assert not step.is_done(state), step.title
        assert not re.search(r"[{}–]|\bnan\b", texts[-1]), texts[-1]
        if (solution := step.solution(state)) is None:
            assert step.task_text(state, locale) == ""
            idle.append(number)
            continue
        assert step.task_text(state, locale)
        after = LessonState(
            *solved(project.with_options(step.options), **solution.options),
            frozenset(step.show + solution.show),
            frozenset(solution.rows),
            chosen_cell=solution.cell,
        )
        assert step.is_done(after), step.title
    return texts, idle


@pytest.mark.parametrize("locale", LOCALES, ids=["en", "es"])
@pytest.mark.parametrize("key", ["worked-example", "wine", "height-salary", "penguins"])
def test_the_whole_lesson_can_be_played(key, locale):
    texts, idle = played(example(key, locale), locale)
    assert (len(texts), idle) == (14, [])


def test_the_worked_example_has_the_numbers_of_the_course():
    texts, _ = played(example("worked-example"), ENGLISH)
    expected = [
        "0.696", "(−5.6; 0.9)", "254.4", "84.8%", "χ² = 4.97, df = 1, p = 0.026", "−5.176", "more than 80%",
        "68.92 and 12.34", "0.7219", "−3.42", "0.927", "1.71%", "above their mean, 1.", "6, 9 and 8",
    ]  # fmt: skip
    for text, words in zip(texts, expected, strict=True):
        assert words in text


CROSS = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])


@pytest.mark.parametrize(
    ("project", "idle"),
    [
        (of(np.random.default_rng(0).normal(size=(40, 5))), []),
        (of(factors(8, 30)).with_options({"prepare": ["pareto"], "rotation": "promax", "flip": [1]}), [5]),
        (of(holed(factors(40, 4))).with_options({"missing": "pairwise", "correlation": "spearman"}), []),
        (singular(), [5]),
        (matrix(), [2, 6]),
        (of(CROSS @ turning.axes(15).T), []),
        (of(CROSS * [1, 2]), [7, 8]),
        (of(np.outer([1, 2, 4], [1, 3])), [5, 13]),
    ],
    ids=["noise", "wide", "gaps", "singular", "matrix", "best at the start", "round", "line"],
)
def test_awkward_data_loses_only_the_tasks_that_it_cannot_have(project, idle):
    assert played(project, ENGLISH)[1] == idle


def test_a_wrong_move_does_not_finish_a_task():
    project, steps = example("wine"), lesson.steps("en")
    for step in steps:
        wrong = replace(entered(project, step), chosen_cell=("loadings", 0, 1), selected_rows=frozenset(range(178)))
        assert not step.is_done(wrong), step.title


def test_both_languages_have_the_same_steps_and_document_every_name():
    def outline(step):
        names = [sorted(re.findall(r"\{\w+\}", text)) for text in (*step.paragraphs, step.ask)]
        return step.page, step.show, step.options, step.task, names

    assert list(map(outline, lesson.steps("en"))) == list(map(outline, lesson.steps("es")))
    assert all(CATALOGUE[key].page == step.page for step in lesson.steps("en") for key in step.show)
    for file in (RESOURCES / "lesson").glob("*.toml"):
        comment = file.read_text(encoding="utf-8").partition("\n[options]")[0]
        assert {*FACTS, *TASKS} <= set(re.findall(r"[\w-]+", comment))


def test_every_name_can_be_quoted():
    step = replace(lesson.steps("en")[0], paragraphs=tuple(f"{{{name}}}" for name in FACTS))
    assert len(step.text(entered(example("wine"), step), ENGLISH).split("\n\n")) == len(FACTS) - 1


STEP = '[[step]]\ntitle = "A"\npage = "data"\n'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[[step", "cannot be read"),
        ("step = 3", "[[step]]"),
        (STEP, "“text” is missing"),
        (STEP + "text = 3", "“text” is missing"),
        (STEP + 'text = "{rows.real}"', "“rows.real”"),
        (STEP + 'text = ""\nshow = ["nothing"]', "“nothing”"),
        (STEP + 'text = ""\ntask = "flip-sign"', "“ask” is missing"),
        (STEP + 'text = ""\noptions = { matrix = "big" }', "“big”"),
        (STEP + 'text = ""\noptions = { colour = 1 }', "“colour”"),
    ],
)
def test_a_damaged_file_names_its_fault(tmp_path, content, cause):
    (file := tmp_path / "en.toml").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=re.escape(cause)):
        lesson.read(file)


def test_bartlett_is_not_called_impossible_where_the_ranks_allow_it():
    parts = np.random.default_rng(1).normal(size=(40, 3))
    result = analyze(np.column_stack([parts, parts.sum(axis=1)]), correlation="spearman")
    scene = Scene(LessonState(result.analysis, result.project.view), 15.0)
    assert "χ²" in str(FACTS["bartlett"](scene))
    with pytest.raises(UserError):
        FACTS["why_no_bartlett"](scene)
