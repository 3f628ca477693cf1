"""`lock`, `explain` and `check` give one answer, on an index that holds what the tables say PyPI has."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from loopback import LINUX
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from resolver.build import Source
from resolver.matrix.dependents import list_known_releases
from resolver.target import Platform

SERVED = SpecifierSet(">=2.1.2,<=2.9.1")
PLAIN = {
    "numpy": ("1.26.4", "2.1.0"),
    "setuptools": ("69.0.0", "80.0.0"),
    "cupy-cuda11x": ("13.6.0",),
    "cupy-cuda12x": ("13.6.0",),
    "cupy-cuda13x": ("13.6.0",),
    "onnxruntime-gpu": ("1.18.0", "1.23.2", "1.27.0"),
    "bitsandbytes": ("0.45.0", "0.50.0"),
    "nvidia-cublas-cu11": ("11.11.3.6",),
    "nvidia-cudnn-cu11": ("9.1.0.70",),
    "nvidia-nccl-cu11": ("2.21.5",),
}


@pytest.fixture
def pypi(index, known):
    matrix = known.matrix

    def publish(name, version, *requires, day="2023-01-01"):
        index.add(name, str(version), *requires, tag=LINUX, uploaded=f"{day}T12:00:00.000000Z")

    releases = list(SERVED.filter(matrix.releases))
    for torch in releases:
        (build,) = (each for each in matrix.list_release_builds(torch, Platform.LINUX) if each.source is Source.PYPI)
        publish("torch", torch, *build.pins, day=matrix.get_release_day("torch", torch))
        for pin in map(Requirement, build.pins):
            publish(pin.name, next((each.version for each in pin.specifier), "12.1"))
    for name in ("torchvision", "torchaudio", "xformers", "vllm"):
        for release in list_known_releases(matrix, name):
            day = matrix.get_release_day(name, release.version) or "2023-01-01"
            publish(name, release.version, *([f"torch{release.torch}"] if release.is_declared else []), day=day)
    for name, versions in PLAIN.items():
        for version in versions:
            publish(name, version)
    for version in ("1.0.9", "2.8.3"):
        index.add_source("flash-attn", version, "torch", says="egg-info")
    return index


def answer(run, keys):
    """Return the three commands' results for one spec, in a folder with no earlier lock."""
    shutil.rmtree("case", ignore_errors=True)
    Path("case").mkdir()
    keys = {"gpu": "A100", "python": "3.11", "wheels": "pypi", **keys}
    Path("case/spec.yaml").write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items() if value))
    return {command: run(command, "case/spec.yaml", "--json") for command in ("check", "explain", "lock")}


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({"torch": ">=2.4,<=2.9.1", "exclude-newer": "2024-01-01"}, "no-wheel", "newer than `exclude-newer`"),
        ({"packages": ["cupy-cuda13x"]}, "conflict", "is built for CUDA 13, and torch 2.8.0+cu128 for CUDA 12"),
        ({"packages": ["nvidia-cudnn-cu12==9.1.0.70"]}, "conflict", "nvidia-cudnn-cu12==9.10.2.21"),
        ({"gpu": "V100", "packages": ["xformers==0.0.32.post2"]}, "extension-gpu", "compute capability 7.5"),
        ({"gpu": "V100", "packages": ["xformers"]}, "conflict", "0.0.32.post2, the newest for torch 2.8.0+cu128"),
        ({"gpu": "T4", "packages": ["flash-attn"]}, "extension-gpu", "compute capability 8.0"),
        ({"packages": ["vllm==0.9.2"]}, "conflict", "vllm 0.9.2 needs torch==2.7.0"),
        ({"packages": ["vllm"], "constraints": ["vllm<0.10"]}, "conflict", "no older match"),
        ({"packages": ["torchvision"], "constraints": ["torchvision<0.22"]}, "conflict", "takes torchvision 0.23.0"),
        ({"constraints": ["torch<2.8"]}, "conflict", "the spec has torch<2.8"),
        ({"constraints": ["triton==3.3.0"]}, "conflict", "triton==3.4.0"),
        ({"torch": "2.2.2", "packages": ["numpy>=2"]}, "conflict", "known issue numpy2"),
        ({"packages": ["nvidia-nccl-cu11"]}, "known-issue", "torch 2.8.0+cu128 needs nvidia-nccl-cu12"),
        ({"packages": ["nvidia-cudnn-cu11"]}, "two-cudas", "for CUDA 11 and 12"),
    ],
)
def test_all_three_refuse_for_the_same_reason(run, pypi, keys, code, words):
    for command, result in answer(run, {"torch": "2.8.0", **keys}).items():
        assert result.code == 1, command
        assert words in result.finding(code), command


@pytest.mark.slow
def test_all_three_step_back_to_the_torch_that_a_package_needs(run, pypi):
    results = answer(run, {"torch": "<=2.9.1", "packages": ["xformers==0.0.30"]})
    assert results["lock"].pins["torch"] == "2.7.0"
    assert results["explain"].json["chosen"]["torch"] == "2.7.0"
    assert "xformers 0.0.30 needs torch==2.7.0" in results["explain"].finding("held-back")
    assert results["check"].json["files"][0]["builds"][0]["torch"] == "2.7.0"


def test_a_release_that_the_tables_lack_is_unknown_and_not_refused(run, known):
    newest = known.matrix.releases[-1]
    Path("spec.yaml").write_text(f"torch: {newest}\ngpu: H100\npackages: [torchtext]\n")
    for command in ("check", "explain"):
        result = run(command, "spec.yaml", "--json")
        assert result.code == 0
        assert "as far as the matrix knows, torchtext 0.18.0 needs torch==2.3.*" in result.finding("conflict")


REQUIREMENTS = [
    *("torchvision", "torchvision==0.21.0", "torchaudio", "numpy", "numpy>=2", "numpy<2", "setuptools>=70"),
    *("xformers", "xformers==0.0.32.post2", "xformers<0.0.30", "xformers==0.0.33", "vllm", "vllm==0.11.0", "vllm<0.7"),
    *("cupy-cuda11x", "cupy-cuda12x", "cupy-cuda13x", "cupy", "onnxruntime-gpu", "onnxruntime-gpu==1.23.2"),
    *("onnxruntime-gpu>=1.27", "bitsandbytes", "bitsandbytes>=0.50", "nvidia-cudnn-cu12==9.1.0.70", "triton==3.4.0"),
    *("nvidia-nccl-cu11", "nvidia-cublas-cu11"),
]
OVERRIDES = [
    "xformers==0.0.32.post2",
    "numpy==2.1.0",
    "cupy-cuda13x",
    "nvidia-cudnn-cu12==9.1.0.70",
    "torchvision<0.22",
]
CONSTRAINTS = ["torchvision<0.22", "torchaudio>=2.7", "torch<2.8", "xformers<0.0.30", "numpy>=2", "triton==3.4.0"]
requirements = st.lists(st.sampled_from(REQUIREMENTS), max_size=2, unique_by=lambda text: Requirement(text).name)
specs = st.fixed_dictionaries(
    {
        "torch": st.sampled_from(["2.1.2", "2.2.2", "2.4.1", "2.6.0", "2.8.0", "2.9.0", ">=2.4,<=2.9.1", "<2.7,>=2.2"]),
        "gpu": st.sampled_from(["A100", "H100", "V100", "T4", "GTX 1080", "GTX 980", "RTX 5090"]),
        "packages": requirements,
    },
    optional={
        "driver": st.sampled_from(["535.104.05", "570.26", "580.65.06"]),
        "exclude-newer": st.sampled_from(["2024-01-01", "2025-06-01", "2026-01-01"]),
        "allow": st.sampled_from([["numpy2"], ["two-nccl"], ["setuptools-packaging"]]),
        "overrides": st.sampled_from(OVERRIDES).map(lambda text: [text]),
        "constraints": st.sampled_from(CONSTRAINTS).map(lambda text: [text]),
    },
)


@given(specs)
@example({"torch": "2.8.0", "gpu": "V100", "packages": ["xformers"], "overrides": ["xformers==0.0.32.post2"]})
@example({"torch": "2.2.2", "gpu": "A100", "packages": ["numpy>=2"], "allow": ["numpy2"]})
@example({"torch": "2.2.2", "gpu": "A100", "packages": ["numpy"], "overrides": ["numpy==2.1.0"]})
@example({"torch": "<=2.9.1", "gpu": "A100", "packages": ["torchvision"], "constraints": ["torchvision<0.22"]})
def test_the_commands_agree_and_check_passes_what_lock_writes(run, pypi, keys):
    results = answer(run, keys)
    codes = {command: result.code for command, result in results.items()}
    assert len(set(codes.values())) == 1, (codes, results["lock"].out, results["explain"].json["findings"])
    if codes["lock"] == 0:
        assert results["explain"].json["chosen"]["torch"] == results["lock"].pins["torch"]
        written = ("case/spec.yaml", "case/spec.lock.json", "case/requirements.txt")
        for target in ((), ("--spec", "case/spec.yaml")):
            checked = run("check", *written, *target)
            assert checked.code == 0, checked.err


@pytest.mark.slow
def test_a_current_lock_that_the_rules_no_longer_pass_is_solved_again(run, pypi, lock):
    keys = {"torch": "2.2.2", "wheels": "pypi", "packages": ["numpy"]}
    assert lock(**keys, allow=["numpy2"]).pins["numpy"] == "2.1.0"
    # Without its `allow`, the lock is as one that was written before the issue was known.
    path = Path("spec.lock.json")
    written = json.loads(path.read_text())
    written["spec"]["allow"] = []
    path.write_text(json.dumps(written))
    assert run("check", "spec.lock.json").code == 1
    assert lock(**keys).pins["numpy"] == "1.26.4"
    assert run("check", "spec.lock.json").code == 0


def test_an_override_is_a_warning_each_time_and_in_each_command(run, pypi, lock):
    keys = {"torch": "2.2.2", "wheels": "pypi", "packages": ["numpy"], "overrides": ["numpy==2.1.0"]}
    for result in (lock(**keys), lock(**keys), run("check", "spec.lock.json", "--json")):
        assert result.code == 0
        assert "`overrides` lets it in" in result.finding("known-issue")


def test_the_hint_on_a_release_that_a_rule_held_back_works(pypi, lock):
    pypi.add_torch("2.8.0+cu126")
    keys = {"torch": "2.8.0", "gpu": "GTX 980", "cuda": "12.6", "packages": ["bitsandbytes"]}
    assert 'put "bitsandbytes>=0.50.0" in `overrides`' in lock(**keys).finding("older-package")
    assert lock(**keys, overrides=["bitsandbytes>=0.50.0"]).pins["bitsandbytes"] == "0.50.0"


@pytest.mark.parametrize(("version", "is_warned"), [("2.7.4.post1", False), ("2.8.3", True)])
def test_an_issue_spares_the_same_releases_in_a_spec_and_in_a_file(run, version, is_warned):
    Path("spec.yaml").write_text(f"torch: 2.5.1\ngpu: A100\nglibc: 2.31\npackages: [flash-attn=={version}]\n")
    Path("requirements.txt").write_text(f"torch==2.5.1\nflash-attn=={version}\n")
    assert ("GLIBC_2.32" in run("explain", "spec.yaml", "--json").out) == is_warned
    assert ("GLIBC_2.32" in run("check", "requirements.txt", "--spec", "spec.yaml", "--json").out) == is_warned
