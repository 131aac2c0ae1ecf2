"""Slow work, its cancelling, and errors that nobody expected."""

import threading
import time
from dataclasses import replace

import pytest

from engine import progress
from engine.analysis import Analysis
from engine.outputs import CATALOGUE


@pytest.fixture
def gate():
    """Work that waits here reports its progress, as real work does, until the test lets it through."""
    event = threading.Event()

    def wait():
        while not event.is_set():
            progress.report(0.4)
            time.sleep(0.002)

    yield event, wait
    event.set()


def slow_covariance(monkeypatch, wait):
    settle = Analysis.settle
    monkeypatch.setattr(
        Analysis, "settle", lambda self: (self.settings.matrix == "covariance" and wait()) or settle(self)
    )


def test_cancel_goes_back_to_the_last_result(user, gate, monkeypatch):
    user.example("iris")
    slow_covariance(monkeypatch, gate[1])
    user.session.set(matrix="covariance")
    status = user.window.status
    user.wait(lambda: status.cancel.isVisible() and status.progress.value() == 400)
    user.wait(lambda: user.page.slots["biplot"].content is None)
    user.click(status.cancel)
    assert user.project.settings.matrix == "correlation"
    assert str(user.page.slots["biplot"].content.x.title) == "PC1 (73.0%)"
    assert not status.cancel.isVisible()


def test_the_newest_request_wins(user, gate, monkeypatch):
    user.example("iris")
    slow_covariance(monkeypatch, gate[1])
    user.session.set(matrix="covariance")
    user.session.set(matrix="correlation", exclude="sepal width")
    user.settle()
    gate[0].set()
    user.wait(lambda: not user.session.worker.threads)
    user.settle()
    assert user.page.slots["plane-loadings"].content.shape == (3, 2)
    assert user.session.fitted.fit.standardised


def test_a_slow_output_holds_no_other_up_and_can_be_tried_again(user, gate, monkeypatch):
    output = CATALOGUE["eigenvalue-intervals"]
    monkeypatch.setitem(
        CATALOGUE, output.key, replace(output, builder=lambda *given: gate[1]() or output.builder(*given))
    )
    user.example("iris")
    user.go("components")
    user.page.amounts.choose(output.key)
    user.wait(user.window.status.cancel.isVisible)
    assert user.page.slots["scree"].content is not None
    user.click(user.window.status.cancel)
    assert user.page.slots[output.key].message.words.text() == "Cancelled."
    gate[0].set()
    user.press("Try again")
    assert user.page.slots[output.key].content.shape == (1, 3)


def test_an_unexpected_error_is_logged_and_shown_and_the_rest_goes_on(user, monkeypatch, caplog):
    monkeypatch.setitem(CATALOGUE, "scree", replace(CATALOGUE["scree"], builder=lambda *_: 1 / 0))
    user.example("iris")
    user.go("components")
    assert "ZeroDivisionError" in user.page.slots["scree"].message.words.text()
    assert user.text("eigenvalues", 0, 0) == "2.9185"
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
