"""Every file that envresolve writes passes `check`, and reads back as the build that was locked."""

from pathlib import Path

import pytest
from described import add_described

from resolver.spec.reader import read_spec

pytestmark = pytest.mark.slow

PIP = ("requirements", "pylock")
CONDA = ("env", "explicit", "conda-lock")


def assert_read_back(run, known, locked, formats, *flags):
    assert locked.code == 0, locked.out
    files = ["spec.lock.json", locked.json["output"]]
    for name in formats:
        exported = run("export", "spec.yaml", "--format", name)
        if "conda-lock" in exported.err and exported.code:
            continue
        assert exported.code == 0, exported.err
        Path(f"as-{name}").write_text(exported.out)
        files.append(f"as-{name}")
    if locked.json["target"]["platform"].startswith("linux"):
        assert run("dockerfile", "spec.yaml", "-o", "Dockerfile").code == 0
        files.append("Dockerfile")
    keys = ("torch", "variant", "platform", "source")
    for target in ((), ("--spec", "spec.yaml")):
        result = run("check", "spec.yaml", *files, "--json", *target)
        assert result.code == 0, result.json["findings"]
        assert {each["code"] for each in result.json["findings"] if each["severity"] == "warning"} <= {*locked.codes}
        for each in result.json["files"][1:]:
            builds = {tuple(build[key] for key in keys) for build in each["builds"]}
            assert builds == {tuple(locked.json["build"][key] for key in keys)}, each["file"]
    for file in files:
        assert (
            run(
                "init", "--from", file, "--gpu", locked.json["target"]["gpus"][0]["name"], "-o", "back.yaml", "--force"
            ).code
            == 0
        )
        chosen = run("explain", "back.yaml", "--json").json["chosen"]
        assert (chosen["torch"], chosen["variant"]) == (
            locked.json["build"]["torch"],
            locked.json["build"]["variant"],
        ), file
        assert read_spec(Path("back.yaml"), known).prefer == read_spec(Path("spec.yaml"), known).prefer


@pytest.mark.parametrize(
    ("version", "keys"),
    [
        ("2.8.0+cu128", {"driver": "535"}),
        ("2.8.0+cu126", {"gpu": "P100"}),
        ("2.8.0+cu128", {"platform": "win-64", "cuda": "12.8"}),
        ("2.8.0+cpu", {"gpu": "cpu", "platform": "linux-64"}),
        ("2.8.0+rocm6.4", {"gpu": "MI300X"}),
        ("2.8.0", {"wheels": "pypi"}),
    ],
)
def test_pip_locks(run, lock, index, known, version, keys):
    index.add_torch(version, "tqdm", **({"tag": "py3-none-win_amd64"} if "cuda" in keys else {}))
    index.add("tqdm", "4.0")
    assert_read_back(run, known, lock(**keys), PIP)


def test_an_accepted_issue_stays_accepted(run, lock, index, known):
    index.add_torch("2.1.2+cu121", "numpy", "triton")
    index.add("numpy", "2.1")
    index.add("triton", "3")
    assert_read_back(run, known, lock(torch="2.1.2", allow=["numpy2"]), PIP)


@pytest.mark.parametrize("keys", [{}, {"gpu": "cpu", "platform": "linux-64"}])
def test_conda_locks(run, lock, forge, known, keys):
    assert_read_back(run, known, lock(prefer="conda", **keys), CONDA)


def test_a_conda_lock_with_torch_from_pip(run, lock, forge, index, known):
    index.add_torch("2.8.0+cu128")
    assert_read_back(run, known, lock(prefer="conda", pip=["torch"]), ["env", "conda-lock"])


def test_a_spec_is_judged_with_the_build_that_only_its_lock_knows(run, lock, index):
    add_described(index, "9.0.0+cu132", "sm_80 sm_90")
    assert lock(torch="latest", gpu="H100").code == 0
    result = run("check", "spec.yaml", "--json")
    assert result.code == 0 and result.json["files"][0]["builds"][0]["torch"] == "9.0.0"
