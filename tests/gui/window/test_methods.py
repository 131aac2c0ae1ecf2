"""A thesis student's and a lab scientist's work, through the window, against the Python call."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from engine import analyze
from tests.gui.window.samples import factors, spectra


def opened(user, tmp_path, frame, **options):
    frame.to_csv(tmp_path / "data.csv", **options)
    user.open(tmp_path / "data.csv")
    return tmp_path / "data.csv"


def test_a_rule_is_adopted_by_a_click_and_a_number_by_dragging_the_cut(user, tmp_path):
    opened(user, tmp_path, factors(), index=False)
    user.go("components")
    user.drag("scree", (2.5, 2), (3.2, 2), (4.5, 2))
    assert user.project.settings.components == "4"
    user.tab("retention")
    assert user.page.scree.current == "retention-scree"
    user.cell("retention", 1, 0)
    assert user.settings.components.currentText() == "2 · Parallel analysis"


def test_a_survey_from_gaps_to_named_rotated_components(user, tmp_path):
    answers = (factors(300) + 3).round().clip(1, 5)
    answers["q2"] = 6 - answers["q2"]
    answers.iloc[::4, 0] = np.nan
    path = opened(user, tmp_path, answers, index=False)
    assert "75 rows of 300 are left out" in user.messages[0]
    assert user.tab("gaps").content is not None
    assert user.text("gap-costs", 1, 0) == "300"
    user.setting("missing", "Pairwise")
    user.setting("correlation", "Polychoric")
    user.column("q2", "role")
    user.menu(None, "Reverse-keyed")
    user.go("variables")
    user.setting("rotation", "Oblimin")
    options = {"missing": "pairwise", "correlation": "polychoric", "reverse": "q2", "rotation": "oblimin"}
    assert user.page.tables.current == "rotated-loadings"
    assert np.allclose(
        user.page.slots["rotated-loadings"].content.whole(), analyze(path, **options).table("rotated-loadings")
    )
    user.type(user.page.threshold, "0.4")
    assert sum(bool(user.text("rotated-loadings", row, column)) for row in range(6) for column in range(2)) == 6
    assert (user.tab("reliability").content.whole()[:, 0] > 0.7).all()
    user.go("components")
    user.click(user.page.naming)
    user.answer("Worry")
    user.go("biplot")
    assert str(user.page.slots["biplot"].content.x.title).startswith("Worry (")


def test_a_singular_matrix_names_its_variables_while_the_rest_stands(user, tmp_path):
    frame = factors().round(3)
    opened(user, tmp_path, frame.assign(both=frame.q1 + frame.q4), index=False)
    user.go("matrices")
    slot = user.tab("kmo")
    assert "q1, q4 and both depend exactly on each other" in slot.message.words.text()
    assert user.page.slots["variance-shares"].content is not None
    user.press("Leave both out")
    assert slot.content.shape == (7, 1)


def test_the_log_of_zero_names_the_cell_and_the_remedy(user, tmp_path):
    frame = factors().abs()
    frame.iloc[4, 2] = 0
    opened(user, tmp_path, frame, index=False)
    user.click(user.settings.folds["prepare"].heading)
    user.menu(user.settings.steps.add, "Logarithm")
    assert "q3 in row 5" in user.messages[0]
    user.press("Use log(1 + x)")
    assert np.allclose(user.session.fitted.sample.values, np.log1p(frame))


def test_spectra_from_preparation_to_a_verdict_on_new_samples(user, tmp_path):
    known, new = spectra(), spectra(4, seed=1)
    known.iloc[7, 40:45] += 0.3
    new.iloc[2, 3:9] += 0.3
    opened(user, tmp_path, known)
    user.click(user.settings.folds["prepare"].heading)
    user.menu(user.settings.steps.add, "Savitzky–Golay")
    user.answer("5")
    user.press("See before and after")
    assert user.project.settings.prepare == ("savgol:5:2:0",)
    assert len(user.page.slots["preparation"].content.figures) == 2
    user.press("Covariance", user.settings)
    user.pick(user.settings.components, "2")
    user.go("variables")
    assert user.page.figures.current == "loading-spectra"
    user.go("diagnostics")
    user.cell("outliers", 0, 0)
    assert user.session.selection.rows.tolist() == [7]
    assert user.tab("selected-reconstruction").content.note.arguments["name"] == "s0-7"
    before = user.session.fitted
    user.press("Leave out")
    assert (user.session.fitted.likeness(before) > 0).all()
    assert user.tab("shift").content is not None
    assert user.page.tables.current == "influence"

    new.iloc[:, :-1].to_csv(tmp_path / "short.csv")
    user.press("Project new samples…")
    user.choose_file(tmp_path / "short.csv")
    assert "1096" in user.messages[0]
    assert user.project.new_rows is None
    new.iloc[:, ::-1].to_csv(tmp_path / "new.csv")
    user.press("Project new samples…")
    user.choose_file(tmp_path / "new.csv")
    verdicts = user.page.slots["new-outliers"].content
    assert user.page.tables.current == "new-outliers"
    assert "s1-2" in user.page.lead.words.text()
    names = user.page.slots["new-outliers"].table.verticalHeader().viewport()
    user.click(names, QPoint(10, 10))
    assert user.page.slots["selected-reconstruction"].content.note.arguments["name"] == "s1-2"
    assert (verdicts.rows[verdicts.order[0]], verdicts.whole()[2, 2]) == ("s1-2", 1)


def test_regression_takes_the_response_out_of_the_variables(user, tmp_path):
    frame = factors()
    opened(user, tmp_path, frame, index=False)
    user.go("regression")
    assert "Choose a response" in user.page.message.words.text()
    user.pick(user.page.response, "q6")
    user.drag("cross-validation-curve", (2, 0.3), (3, 0.3), (5, 0.3))
    expected = np.linalg.lstsq(np.column_stack([np.ones(120), frame.iloc[:, :5]]), frame.q6)[0]
    assert user.page.slots["regression-coefficients"].content.whole()[:, 0] == pytest.approx(expected)


def test_names_stay_with_their_components_or_are_removed_in_words(user, tmp_path):
    opened(user, tmp_path, factors(300, 7), index=False)
    user.session.set(rotation="varimax", components=2, names=["First four", "Last three"])
    user.settle()
    for name in ("q1", "q2"):
        user.column(name)
    assert user.project.settings.names[:2] == ("Last three", "First four")
    assert abs(user.session.fitted.components.loadings[-1, 0]) > 0.8
    user.session.set(exclude=(), columns=["q3", "q4", "q5", "q6"], rotation="none")
    user.settle()
    assert "these names were removed" in user.messages[0]
    user.press("Undo", user.window.workspace.problems)
    assert (user.project.settings.names[:2], user.messages) == (("Last three", "First four"), [])
