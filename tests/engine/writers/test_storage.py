import json
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine import UserError, analyze, progress, storage
from engine.dataset import Categories, Dataset, Guess, OddCell
from engine.options import declared, updated
from engine.problems import Note, Remedy
from engine.project import Origin, Project
from engine.readers import Pasted, ReadOptions
from engine.settings import Settings
from engine.text import Joined, Locale, Names, Number, Plural, Text
from engine.view import View

ROOT = Path(__file__).parents[3]
SAVED = ROOT / "tests/reference/projects/version-1.eigenscope"
words = st.text(min_size=1, max_size=5)
numbers = st.floats(allow_infinity=False)


def plain(value):
    """Something that `==` compares in full."""
    if isinstance(value, Text):
        return [Locale(language, ",").text(value) for language in ("en", "es")]
    if is_dataclass(value):
        return {item.name: plain(getattr(value, item.name)) for item in fields(value)}
    if isinstance(value, dict):
        return [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, plain(value.tolist())
    return [plain(item) for item in value] if isinstance(value, list | tuple) else repr(value)


@st.composite
def datasets(draw):
    columns, count = draw(st.lists(words, min_size=2, max_size=5, unique=True)), draw(st.integers(1, 4))
    wordy = [name for name in columns[1:] if draw(st.booleans())]
    numeric, rows = st.sampled_from([name for name in columns if name not in wordy]), st.integers(0, count - 1)
    values = draw(arrays(float, (count, len(columns) - len(wordy)), elements=numbers))
    listed = Names(draw(st.lists(words, max_size=8)), 3)
    text = Joined(Plural("{n} of {a}", "{n} of {a}s", n=draw(st.integers()), a=listed), Number(draw(numbers), ".2f"))
    codes = arrays(np.intp, count, elements=st.integers(-1, 1))
    return Dataset(
        draw(words),
        tuple(columns),
        np.asarray(values, order=draw(st.sampled_from("CF"))),
        {name: Categories(draw(codes), np.array([draw(words), "{b}"], dtype=object)) for name in wordy},
        {columns[0]: Guess("label", text)},
        draw(st.dictionaries(numeric, words)),
        draw(st.dictionaries(numeric, st.dictionaries(st.floats(-9, 9), words, max_size=2))),
        draw(st.dictionaries(numeric, st.dictionaries(rows, st.builds(OddCell, words, numbers)))),
        (draw(rows),),
        sample_size=draw(st.none() | st.integers(2, 99)),
        notes=(Note(text, (Remedy(Text("Choose the encoding"), {"encoding": None}),), draw(st.booleans())),),
        edits=draw(st.dictionaries(numeric, st.dictionaries(rows, numbers))),
    )


@st.composite
def chosen(draw, group):
    """Any values that the declarations accept."""
    for item, option in declared(group):
        one = st.sampled_from([*(option.choices or (True, 2, 0.25, "80%", "snv", "7", ",", "é\n"))])
        try:
            group = updated(group, {item.name: draw(st.none() | (st.lists(one, max_size=2) if option.many else one))})
        except UserError:
            continue
    return group


@st.composite
def projects(draw):
    offsets = st.dictionaries(st.tuples(st.just("row"), st.integers(0, 9)), st.tuples(*[st.floats(-9, 9)] * 2))
    view = replace(draw(chosen(View())), moved_labels=draw(st.dictionaries(words, offsets, max_size=2)))
    source = st.builds(Pasted, words) | st.just(ROOT / "a folder" / "~data.csv")
    origin = st.builds(Origin, source, chosen(ReadOptions(sheet=2)), st.dictionaries(words, words), st.tuples(words))
    return Project(
        draw(datasets()), draw(chosen(Settings())), view, draw(st.none() | origin), draw(st.none() | datasets())
    )


@settings(max_examples=25)
@given(projects())
def test_a_project_comes_back_as_it_was(tmp_path_factory, project):
    storage.save(project, path := tmp_path_factory.getbasetemp() / "round.eigenscope")
    loaded = storage.load(path)
    assert plain(loaded) == plain(project)
    assert loaded.dataset.numbers.flags.f_contiguous == project.dataset.numbers.flags.f_contiguous


def test_no_field_has_been_added_that_the_format_does_not_hold():
    assert [len(fields(kind)) for kind in (Project, Origin, Dataset, Note)] == [6, 4, 13, 3]
    undeclared = [item.name for kind in (Settings, View, ReadOptions) for item in fields(kind) if not item.metadata]
    assert undeclared == ["moved_labels"]


def test_a_file_of_version_one_gives_the_numbers_that_it_always_gave():
    result = analyze(SAVED, lang="es")
    for key, cells in json.loads(SAVED.with_suffix(".json").read_text()).items():
        np.testing.assert_allclose(result.table(key), cells, rtol=1e-7, atol=1e-9)
    assert "fila" in result.locale.text(result.project.dataset.notes[0].text).lower()
    assert result.project.view.moved_labels == {"biplot": {("variable", 1): (1.5, -2.0)}}


def test_options_override_a_project_which_is_also_a_model(tmp_path):
    (new := tmp_path / "new.csv").write_text("c,a,b,d\n1,2,3,4\n")
    result = analyze(SAVED, rotation="none", predict=new)
    assert (result.project.settings.rotation, result.project.settings.convention) == ("none", "spss")
    assert len(result.table("predicted-scores")) == 1
    with pytest.raises(UserError, match="never overwritten"):
        result.save(new, table="scores")
    with pytest.raises(UserError, match="no options for reading"):
        analyze(SAVED, transpose=True)


def altered(tmp_path, change):
    with zipfile.ZipFile(SAVED) as old, zipfile.ZipFile(path := tmp_path / "altered", "w") as new:
        change(document := json.loads(old.read("project.json")))
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "project.json" else old.read(name))
    return path


def with_template(template, argument="x"):
    stored = {"template": template, "arguments": {"a": argument}}
    return lambda document: document["data"]["notes"][0].update(text=stored)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda document: document.update(format=2), "newer version"),
        (lambda document: document["settings"].update(whitening=True), "newer version"),
        (lambda document: document["settings"].update(matrix="other"), "not a choice for matrix"),
        (lambda document: document.pop("data"), "damaged"),
        (lambda document: document["data"].update(rows=10**12), "damaged"),
        (lambda document: document["data"].update(edits={"a": [[99, 1.0]]}), "damaged"),
        (lambda document: document["data"].update(levels={"name": []}), "damaged"),
        (lambda document: document["data"].update(is_matrix=True), "damaged"),
        *((with_template(field), "damaged") for field in ("{a.__class__}", "{a[0]}", "{a!r}", "{0}", "{b}", "{")),
        (with_template("{a:999999999f}", 1), "damaged"),
        (with_template("{a}{a}{a}", {"template": "{a}{a}{a}", "arguments": {"a": "x"}}), "damaged"),
    ],
)
def test_a_file_that_is_wrong_is_refused_in_words(tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        storage.load(altered(tmp_path, change))


def test_absent_options_take_their_defaults(tmp_path):
    project = storage.load(altered(tmp_path, lambda document: document.update(settings={}, view={"later": 1})))
    assert (project.settings, project.view.angle) == (Settings(), View().angle)


def test_a_cut_or_corrupted_file_never_gives_other_numbers(tmp_path):
    whole, path, original = SAVED.read_bytes(), tmp_path / "cut", plain(storage.load(SAVED).dataset)
    for at in range(70, len(whole), 23):
        path.write_bytes(whole[:at])
        assert storage.is_project(path)
        with pytest.raises(UserError, match="damaged"):
            storage.load(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        try:
            assert plain(storage.load(path).dataset) == original
        except UserError as error:
            assert "cut" in str(error)
    assert not storage.is_project(ROOT / "main.py")


def test_what_would_not_fit_in_memory_is_refused_unread(monkeypatch):
    monkeypatch.setattr("engine.storage.members.free_memory", lambda: 1000)
    with pytest.raises(UserError, match="GB of memory"):
        storage.load(SAVED)


@pytest.mark.parametrize("folder", ["ana/thesis", "stick"])
def test_the_source_is_remembered_without_the_home_folder(tmp_path, monkeypatch, folder):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "ana")
    for each in ("ana", folder):
        (tmp_path / each).mkdir()
    (source := tmp_path / "ana" / "data.csv").write_text("a,b\n1,2\n2,5\n4,3\n")
    analyze(source).save(path := tmp_path / folder / "work.eigenscope")
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("project.json"))["origin"]["path"] in ("./../data.csv", "~/data.csv")
    with pytest.raises(UserError, match="never overwritten"):
        analyze(path).save(source, with_scores=True)


def test_a_kill_during_a_save_leaves_the_earlier_file_whole(tmp_path):
    (path := tmp_path / "work.eigenscope").write_bytes(SAVED.read_bytes())
    program = """
import pathlib, sys, numpy
from engine import dataset, progress, project, storage
with progress.listening(lambda done: done > 0.5 and (print("midway", flush=True), input())):
    storage.save(project.Project(dataset.Dataset("", ("a", "b"), numpy.ones((300_000, 2)))), pathlib.Path(sys.argv[1]))
"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", program, path], cwd=ROOT, stdin=pipe, stdout=pipe) as saving:
        assert saving.stdout.readline().strip() == b"midway"
        saving.kill()
    assert path.read_bytes() == SAVED.read_bytes()


def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(tmp_path):
    def full(done):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "work.eigenscope").write_bytes(b"earlier")
    project = storage.load(SAVED)
    with progress.listening(full), pytest.raises(UserError, match="No space left"):
        storage.save(project, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_a_reopened_project_still_spares_the_file_of_its_new_samples(tmp_path):
    for name in ("old", "new"):
        (tmp_path / f"{name}.csv").write_text("a,b\n1.5,2\n2.5,1\n4.5,7\n")
    analyze(tmp_path / "old.csv", predict=tmp_path / "new.csv").save(tmp_path / "model.eigenscope")
    with pytest.raises(UserError, match="never overwritten"):
        analyze(tmp_path / "model.eigenscope").save(tmp_path / "new.csv", table="scores")
