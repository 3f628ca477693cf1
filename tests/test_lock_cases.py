"""Specs aimed at trouble, locked against the real PyPI. Opt in with `-m live`. The cases are model-written."""

import json
import shutil

import pytest
from conftest import ROOT
from loopback import Index
from packaging.specifiers import SpecifierSet

CASES = sorted((ROOT / "tests" / "lock_cases").glob("*/expect.json"))


def list_outcomes(result, expect):
    """Return those of the expected outcomes that the result has."""

    def is_said(key, *severities):
        texts = [each["message"] + each["hint"] for each in result.json["findings"] if each["severity"] in severities]
        return any(word in text for word in expect.get(key, ()) for text in texts)

    if result.code:
        return ["refuses"] if result.code == 1 and is_said("refuses", "error") else []
    pins, locks = result.pins, expect.get("locks")
    found = {
        "locks": locks
        and all(name in pins and SpecifierSet(allowed).contains(pins[name]) for name, allowed in locks["pins"].items())
        and pins.keys().isdisjoint(locks.get("absent", ())),
        "warns": is_said("warns", "warning"),
        "notes": is_said("notes", "warning", "note"),
    }
    return [outcome for outcome, holds in found.items() if holds]


def test_all_are_here():
    assert len(CASES) == 38


@pytest.mark.live
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.parent.name)
def test_it_locks_what_works_or_says_why_not(run, path, monkeypatch, request):
    # A host with no wheels stands in for OpenMMLab's, so mmcv comes as source.
    host = Index()
    request.addfinalizer(host.close)
    monkeypatch.setenv("ENVRESOLVE_OPENMMLAB_URL", host.url)
    shutil.copyfile(path.with_name("spec.yaml"), "spec.yaml")
    result = run("lock", "spec.yaml", "--json")
    assert list_outcomes(result, json.loads(path.read_text())), result.json["findings"]
