"""The values that lab.R wrote, and the tables that they come from."""

import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
VALUES = json.loads((FOLDER / "lab.json").read_text())
CASES = json.loads((FOLDER / "lab-cases.json").read_text())


def table(name):
    return np.genfromtxt(FOLDER / "data" / name, delimiter=",", names=True)


def columns(name, wanted):
    return np.array(table(name)[list(wanted)].tolist())


def predictors_and_response(name):
    values = columns(name, table(name).dtype.names)
    return values[:, :-1], values[:, -1]
