"""Faults after public bug reports, each with its repaired twin. The cases are model-written."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT

CASES = sorted((ROOT / "tests" / "cases").glob("*/case.json"))
GRAVITY = ("note", "warning", "error")
ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16 and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blanks and no last newline": lambda text: text.replace("\n", "  \n").rstrip().encode(),
    "a latin-1 comment": lambda text: text.encode() + b"# caf\xe9\n",
}


def prepared(path, twin):
    (source,) = (path.parent / twin).iterdir()
    shutil.copyfile(source, source.name)
    return source.name, *json.loads(path.read_text())["args"], "--json"


def matching(result, path):
    case = json.loads(path.read_text())
    return [
        each
        for each in result.json["findings"]
        if GRAVITY.index(each["severity"]) >= GRAVITY.index(case["at_least"])
        and any(word in each["message"] + each["hint"] for word in case["mention"])
    ]


def test_all_are_here():
    assert len(CASES) == 62


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)
def test_the_fault_is_found_and_the_twin_passes(run, path):
    bad = run("check", *prepared(path, "bad"))
    assert matching(bad, path), bad.out
    assert all(each["line"] for each in bad.json["findings"])
    good = run("check", *prepared(path, "good"))
    assert good.code == 0, good.out
    assert not {each["code"] for each in matching(bad, path)} & {*good.codes}


@pytest.mark.slow
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)
def test_neither_the_name_nor_the_encoding_matters(run, path):
    name, *flags = prepared(path, "bad")
    text = Path(name).read_text()
    clean = [{**each, "file": "other"} for each in run("check", name, *flags).json["findings"]]
    for label, encode in ENCODINGS.items():
        if name.endswith(".ipynb") and "comment" in label:
            continue  # JSON has no comments.
        Path("other").write_bytes(encode(text))
        assert run("check", "other", *flags).json["findings"] == clean
