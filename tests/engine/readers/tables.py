"""What the readers' tests share."""

import numpy as np

from engine.readers import Pasted, ReadOptions, read

NAN = np.nan


def table(text, **options):
    return read(Pasted(text), ReadOptions(**options))


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def variables(dataset):
    return [name for name in dataset.numeric if name not in dataset.guesses]


def roles(dataset):
    return {name: guess.role for name, guess in dataset.guesses.items()}


def words(dataset, name):
    return dataset.categories(name).texts(np.arange(dataset.row_count)).tolist()


def notes(dataset):
    return " ".join(str(note.text) for note in dataset.notes)


def assert_numbers(dataset, expected):
    np.testing.assert_array_equal(dataset.numbers, np.array(expected, float), strict=True)
