"""What b10513c released still holds: its interface, and the files that users stored with it."""

import json
import venv
from importlib import import_module
from pathlib import Path

import pytest
import tour
from conftest import ROOT
from environments import PYTHON, evaluate, installs_here, reasons, tree

from resolver import api

RELEASED = ROOT / "tests" / "released"
INTERFACE = json.loads((RELEASED / "interface.json").read_text())


@pytest.fixture
def stored(index):
    """The spec, team file, lock, output and environment that the release wrote, in the working folder."""
    tour.publish(index)
    venv.create(".venv", symlinks=True)
    text = (RELEASED / "stored.json").read_text()
    for placeholder, value in {"@INDEX@": index.url, "@FOLDER@": str(Path.cwd()), "@PYTHON@": PYTHON}.items():
        text = text.replace(placeholder, value)
    for name, content in json.loads(text).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    return index


@pytest.mark.slow
def test_every_flag_is_still_there():
    flags = tour.list_flags()
    assert len(INTERFACE["flags"]) == 11
    for command, released in INTERFACE["flags"].items():
        assert set(released) <= set(flags[command]), command


def test_every_finding_code_is_still_there():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("resolver/**/*.py"))
    assert [code for code in INTERFACE["codes"] if f'"{code}"' not in source] == []


@pytest.mark.slow
@installs_here
def test_the_tour_gives_the_same_exit_codes_findings_keys_and_attributes(index):
    now = tour.take_tour(index)
    for line, released in INTERFACE["commands"].items():
        found = now["commands"][line]
        assert (found["exit"], found["codes"]) == (released["exit"], released["codes"]), line
        assert set(released["keys"]) <= set(found["keys"]), line
    for name, parameters in INTERFACE["api"].items():
        assert set(parameters) <= set(now["api"][name]), name
    assert set(INTERFACE["exported"]) <= set(now["exported"])
    assert set(INTERFACE["attributes"]) - set(now["attributes"]) == set()


def test_the_types_that_the_api_returns_are_where_they_were(basic, lock):
    assert lock().code == 0
    Path("spec.yaml").write_text(Path("spec.yaml").read_text() + "packages: [a]\n")
    basic.add("a", "1")
    outcome, explanation = api.lock("spec.yaml"), api.explain("spec.yaml")
    values = {
        "plan.locking.Outcome": outcome,
        "plan.changes.Change": outcome.changes[0],
        "lock.Lock": outcome.lock,
        "explain.Explanation": explanation,
        "compat.choice.Option": explanation.chosen,
        "compat.rules.Fit": explanation.chosen.fit,
    }
    for path, value in values.items():
        module, _, name = path.rpartition(".")
        assert type(value) is getattr(import_module(f"resolver.{module}"), name)


@installs_here
def test_a_stored_lock_is_current_and_is_written_again_byte_for_byte(run, stored):
    before = {name: Path(name).read_bytes() for name in tour.STORED}
    assert run("lock", "spec.yaml", "--check").code == 0
    assert run("lock", "spec.yaml", "--json").json["written"] == []
    assert stored.log == []
    Path("spec.lock.json").unlink()
    assert run("lock", "spec.yaml").code == 0
    assert {name: Path(name).read_bytes() for name in tour.STORED} == before


@pytest.mark.slow
@installs_here
def test_a_stored_environment_is_equal_and_can_be_changed(run, stored):
    before = tree(".venv/lib")
    assert reasons(run("sync", "spec.yaml", "--json")) == {}
    assert tree(".venv/lib") == before
    Path("spec.yaml").write_text(Path("spec.yaml").read_text().replace("helper<2", "helper>1"))
    assert run("lock", "spec.yaml").code == 0
    assert list(reasons(run("sync", "spec.yaml", "--json"))) == ["helper"]
    assert evaluate("import helper; print(helper.__version__)") == "2.0"
