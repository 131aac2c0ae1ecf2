"""Mouse events, sent as the window system would send them."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def press(view, at, keys=NONE):
    QTest.mousePress(view, LEFT, keys, at)


def release(view, at, keys=NONE):
    QTest.mouseRelease(view, LEFT, keys, at)


def move(view, at):
    where = QPointF(at), QPointF(view.mapToGlobal(at))
    event = QMouseEvent(QEvent.Type.MouseMove, *where, Qt.MouseButton.NoButton, QApplication.mouseButtons(), NONE)
    QApplication.sendEvent(view, event)


def drag(view, *path, keys=NONE):
    press(view, path[0], keys)
    for at in path[1:]:
        move(view, at)
    release(view, path[-1], keys)


def wheel(view, at, eighths):
    where = QPointF(at), QPointF(view.mapToGlobal(at))
    turn = QPoint(), QPoint(0, eighths)
    QApplication.sendEvent(
        view, QWheelEvent(*where, *turn, Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False)
    )
