"""The scripts that write imports.yaml and binaries.yaml."""

import subprocess
import sys
from pathlib import Path

import pytest
from compiled import make_elf, make_fatbin
from conftest import ROOT
from packaging.version import Version

from resolver.matrix.loading import read_data

TORCHES = [Version(f"2.{minor}.1") for minor in range(5)]


@pytest.fixture
def summarize(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from surveys.needs import Outcome, summarize_needs

    def make_outcome(letter, version, torch):
        run = {"version": version, "torch": str(torch)}
        more = {
            "+": {},
            "x": {"failure": f"error of {version}"},
            "a": {"failure": "no AudioMetaData", "culprit": "torchaudio==2.9.1"},
            "s": {"remedies": {"setuptools<82": "No module named 'pkg_resources'"}},
            "n": {"remedies": {"numpy<2": "dtype size changed"}},
        }
        return Outcome.of_run(None if letter == " " else run | more[letter])

    def command(**profiles):
        found = {
            Version(name): tuple(make_outcome(*each) for each in zip(letters, [name[1:]] * 5, TORCHES, strict=True))
            for name, letters in profiles.items()
        }
        return [(row["version"], row["requires"], row.get("torch")) for row in summarize_needs(found, TORCHES)]

    return command


def test_floors_are_bounded_and_the_newest_is_left_open(summarize):
    assert summarize(v1="+++++", v2="x++++", v3="x++++", v4=" xx++") == [
        (">=4", "torch>=2.3", None),
        (">=2,<4", "torch>=2.1", None),
    ]


def test_a_ceiling_holds_for_older_releases_and_for_those_that_work_nowhere(summarize):
    assert summarize(v1="xxxxx", v2="++++x", v3="+++++") == [("<3", "torch<2.4", None)]
    assert summarize(v1="+++aa") == [(">=0", "torchaudio<2.9", None)]


def test_holes_and_remedies(summarize):
    assert summarize(v1="++x++") == [(">=1", "torch!=2.2.*", None)]
    assert summarize(v1="++sss") == [(">=1", "setuptools<82", None)]
    assert summarize(v1="+s+++") == [(">=1", "setuptools<82", ">=2.1,<2.2")]
    assert summarize(v1="nn+++") == [(">=1", "numpy<2", "<2.2")]


@pytest.mark.slow
def test_the_binary_survey_bisects_and_resumes(index):
    for minor in range(16):
        code = make_fatbin("sm_80", *(["sm_90"] if minor < 11 else []))
        members = {"faiss/_swigfaiss.so": make_elf(code, ["libcudart.so.12", "libcuda.so.1"])}
        index.add(
            "faiss-gpu-cu12", f"1.{minor}", wheel={"members": members}, uploaded=f"2026-02-{minor + 1:02}T00:00:00Z"
        )
    command = [sys.executable, ROOT / "scripts/survey_binaries.py", "faiss-gpu-cu12", "--table", "binaries.yaml"]
    assert len(subprocess.check_output(command).splitlines()) == 6
    first, second = read_data(Path("binaries.yaml"))["packages"]["faiss-gpu-cu12"]["rows"]
    assert (first["last"], first["kernels"], first["links"]) == (
        "1.10",
        [{"archs": ["sm_80", "sm_90"]}],
        ["libcudart.so.12"],
    )
    assert second == {
        **first,
        "first": "1.11",
        "last": "1.15",
        "read": ["1.11", "1.15"],
        "kernels": [{"archs": ["sm_80"]}],
    }
    assert subprocess.check_output(command) == b""
