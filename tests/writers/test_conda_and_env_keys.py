"""The keys `conda` and `env`."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from channel import Channel
from ruamel.yaml import YAML
from team import pick

VALUES = {"N": "4", "on": "no", "ODD": ' $HOME "a" \\ #: é😀', "EMPTY": ""}


def test_match_specs_go_to_conda_as_written(index, forge, lock):
    forge.add("libblas", "3", "9_openblas")
    forge.add("libblas", "3", "1_mkl")
    forge.add("samtools", "2")
    Channel(index, "bioconda").add("samtools", "1")
    result = lock(prefer="conda", conda=["libblas=*=*mkl", "bioconda/linux-64::samtools"])
    pins = {pin["name"]: pin for pin in result.json["packages"]}
    assert (pins["libblas"]["build"], pins["samtools"]["channel"]) == ("1_mkl", "bioconda")
    assert "- bioconda::samtools=1=h0_0" in Path("env.yml").read_text().replace('"', "")
    assert "`conda` has libblas>3" in lock(prefer="conda", conda=["libblas>3"]).finding("conflict")
    assert lock(prefer="conda", conda=["libblas[version"]).code == 2


def test_a_pip_target_is_told_that_it_gets_none_of_them(forge, team):
    forge.add("samtools", "1")
    result = team(python="3.11", conda=["samtools"], targets=pick("laptop", ci={"prefer": "conda"}))
    assert result.finding("left-out").startswith("target laptop: ")
    assert "samtools" in Path("env-ci.yml").read_text()


def test_variables_stay_text_in_env_yml_and_in_a_dockerfile(forge, lock, run):
    Path("spec.yaml").write_text(
        f"gpu: H100\nprefer: conda\npython: 3.11\nenv: {json.dumps(VALUES, ensure_ascii=False)}", "utf-8"
    )
    assert run("lock").code == 0
    reader = YAML(typ="safe", pure=True)
    reader.version = (1, 1)
    assert reader.load(Path("env.yml"))["variables"] == VALUES
    assert 'ODD=" \\$HOME \\"a\\" \\\\ #: é😀"' in run("dockerfile").out
    assert "variables" in run("export", "--format", "explicit", "--json").finding("left-out")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not on the PATH")
def test_micromamba_sets_the_variables(forge, lock, tmp_path, monkeypatch):
    monkeypatch.setenv("MAMBA_ROOT_PREFIX", str(tmp_path / "mamba"))
    assert lock(prefer="conda", gpu="cpu", channels=[forge.url], env={"THREADS": 4}).code == 0
    subprocess.run(["micromamba", "create", "-qy", "-p", tmp_path / "env", "-f", "env.yml"], check=True)
    words = ["micromamba", "run", "-p", tmp_path / "env", "printenv", "THREADS"]
    assert subprocess.run(words, capture_output=True, text=True, check=True).stdout == "4\n"


@pytest.mark.slow
def test_verify_gives_the_variables_to_its_probe(run, tmp_path):
    python = Path(".venv/bin/python")
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\necho "$THREADS" > {tmp_path}/seen\n')
    python.chmod(0o755)
    Path("spec.yaml").write_text("gpu: cpu\nenv: {THREADS: 4}\n")
    run("verify", "spec.yaml")
    assert (tmp_path / "seen").read_text() == "4\n"
