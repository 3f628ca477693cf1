"""Reading an environment's folder."""

import json
import sys
import venv
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from resolver.install import records
from resolver.install.ledger import Ledger
from resolver.machine.prefix import Prefix, PrefixKind, locate_default_prefix

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("spec", "prefix"),
    [("spec.yaml", ".venv"), ("a/spec.lock.json", "a/.venv"), ("a/train.v2.yml", "a/.venv-train.v2")],
)
def test_each_spec_has_a_prefix_of_its_own(spec, prefix):
    assert locate_default_prefix(Path(spec)) == Path(prefix)


def test_folders_that_are_no_environment():
    Path("empty").mkdir()
    Path("papers").mkdir()
    Path("papers/thesis.tex").touch()
    kinds = [Prefix(Path(name)).kind for name in ("missing", "empty", "papers", "papers/thesis.tex")]
    assert kinds == [PrefixKind.ABSENT, PrefixKind.ABSENT, PrefixKind.OTHER, PrefixKind.OTHER]


def test_a_venv():
    venv.create("env", symlinks=sys.platform != "win32")
    prefix = Prefix(Path("env"))
    [site] = prefix.site_packages
    (site / "Foo_Bar-1.0.dist-info").mkdir()
    (site / "Foo_Bar-1.0.dist-info/METADATA").write_text("Name: Foo.Bar\nVersion: 1.0+x\n\nVersion: 2\n")
    (site / "half-2.0.dist-info").mkdir()
    (site / "old-3-py3.11.egg-info").write_text("Name: old\nVersion: 3\n")
    assert (prefix.kind, prefix.python.full) == (PrefixKind.VENV, "{}.{}.{}".format(*sys.version_info))
    assert prefix.executable.is_relative_to(Path("env").absolute())
    found = [(each.name, each.version) for each in prefix.list_distributions()]
    assert found == [("foo-bar", "1.0+x"), ("half", "2.0"), ("old", "3")]


def test_a_conda_environment():
    Path("env/conda-meta").mkdir(parents=True)
    record = {"name": "python", "version": "3.12.4", "build": "h0_cpython", "files": ["bin/python"]}
    Path("env/conda-meta/python-3.12.4-h0_cpython.json").write_text(json.dumps(record))
    Path("env/conda-meta/cut-1-0.json").write_text('{"name": "cu')
    prefix = Prefix(Path("env"))
    assert (prefix.kind, str(prefix.python)) == (PrefixKind.CONDA, "3.12.4")
    assert [(each.name, each.files) for each in prefix.list_conda_packages()] == [("python", ("bin/python",))]


KEYS = st.sampled_from(["name", "version", "build", "sha256", "files", "receipts", "entries", "place"])
VALUES = st.recursive(st.none() | st.integers() | st.text(max_size=5), lambda each: st.lists(each, max_size=2))


@given(st.text() | st.dictionaries(KEYS, VALUES, min_size=5).map(json.dumps))
@example("[" * 100_000)
@example('{"name": 1, "version": "1", "build": "0"}')
@example("a\0/b.py,,")
@example('{"name": "a", "version": "1", "build": "0", "files": ["\\ud800"]}')
def test_any_record_can_be_read_and_removed(text):
    record = "lib/python3.11/site-packages/a-1.dist-info"
    names = ["pyvenv.cfg", "conda-meta/a-1-0.json", ".envresolve-sync/ledger.json"]
    for name in (*names, *(f"{record}/{each}" for each in ("METADATA", "RECORD", "direct_url.json"))):
        Path("env", name).parent.mkdir(parents=True, exist_ok=True)
        Path("env", name).write_text(text, "utf-8")
    prefix = Prefix(Path("env"))
    assert isinstance(Ledger(prefix).moved_from, str | None)
    assert all(
        isinstance(each.name, str) and records.compute_fingerprint(prefix, each)
        for each in prefix.list_conda_packages()
    )
    assert records.list_unrecorded(prefix) == []
    records.remove(prefix, *prefix.list_distributions(), ())
    assert prefix.list_distributions() == []
