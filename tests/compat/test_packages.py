"""The rules on packages, asked directly. test_agreement.py asks them through the commands."""

from pathlib import Path

import pytest
from packaging.version import Version

from resolver.build import Source
from resolver.compat import packages
from resolver.compat.violations import Fault, Violation, get_code
from resolver.environment import Environment, Package, Provenance
from resolver.target import Platform, Target


@pytest.fixture
def judge(known):
    def judge_beside(package, torch="2.8.0", gpu="A100", platform=Platform.LINUX, **more):
        builds = known.matrix.list_release_builds(Version(torch), platform)
        build = next(build for build in builds if build.source is Source.PYPI)
        environment = Environment.from_build(build, Target(platform, (known.catalogue.find(gpu),)), [package], **more)
        return list(packages.judge_environment(environment, known.matrix))

    return judge_beside


def pinned(name, version, provenance=Provenance.PYPI, **more):
    return Package(name, (Version(version),), provenance=provenance, **more)


@pytest.mark.parametrize(
    ("package", "around", "fault"),
    [
        (pinned("xformers", "0.0.32.post2"), {}, None),
        (pinned("xformers", "0.0.32.post2"), {"gpu": "V100"}, Fault.GPU),
        (pinned("xformers", "0.0.32.post2", Provenance.CONDA), {"gpu": "V100"}, None),
        (pinned("xformers", "0.0.30"), {}, Fault.EXTENSION_TORCH),
        (pinned("xformers", "0.0.30", Provenance.SOURCE), {}, None),
        (pinned("xformers", "0.0.30", Provenance.CONDA), {"is_solved": True}, None),
        (pinned("other", "1+cu12torch2.4"), {}, Fault.EXTENSION_TORCH),
        (pinned("other", "1+cu12torch2.8cxx11abiFALSE"), {}, Fault.EXTENSION_TOOLKIT),
        (pinned("onnxruntime-gpu", "1.27.0"), {}, Fault.EXTENSION_TOOLKIT),
        (pinned("onnxruntime-gpu", "1.27.0", Provenance.UPSTREAM), {}, None),
        (pinned("torchvision", "0.21.0"), {}, Fault.COMPANION_TORCH),
        (pinned("torchvision", "0.23.0+cu126"), {}, None),
        (pinned("torchvision", "0.23.0+cu118"), {}, Fault.COMPANION_VARIANT),
        (pinned("torchaudio", "2.8.0+cu126"), {}, Fault.COMPANION_VARIANT),
        (pinned("torchvision", "0.23.0+cu128"), {}, None),
        (pinned("torchvision", "9.0"), {}, Fault.UNLISTED_COMPANION),
        (pinned("triton", "3.0.0"), {}, Fault.TORCH_PIN),
        (pinned("triton", "3.0.0"), {"is_solved": True}, None),
        (pinned("triton", "3.4.0"), {"platform": Platform.WINDOWS}, Fault.PLATFORM),
        (pinned("numpy", "2.1"), {"torch": "2.2.2"}, Fault.ISSUE_LIMIT),
        (pinned("numpy", "2.1"), {"torch": "2.2.2", "allow": ["numpy2"]}, None),
        (pinned("nvidia-cudnn-cu11", "9.1"), {}, Fault.TWO_CUDAS),
        (pinned("nvidia-cublas-cu11", "11.11"), {}, None),
        (pinned("nvidia-nccl-cu11", "2.21"), {"allow": ["two-nccl"]}, None),
    ],
    ids=str,
)
def test_one_release(judge, package, around, fault):
    assert [violation.fault for violation in judge(package, **around)] == ([fault] if fault else [])


def test_a_range_is_judged_by_its_newest_release_for_this_torch(judge):
    assert judge(Package("xformers", provenance=Provenance.PYPI)) == []
    (violation,) = judge(Package("xformers", provenance=Provenance.PYPI), gpu="V100")
    assert (str(violation.version), violation.is_avoidable, violation.is_universal) == ("0.0.32.post2", False, False)
    (violation,) = judge(Package("onnxruntime-gpu", provenance=Provenance.PYPI))
    assert (violation.fault, violation.is_avoidable) == (Fault.EXTENSION_TOOLKIT, True)


def test_only_a_range_that_reaches_past_the_table_is_unsure(judge):
    assert [each.is_sure for each in judge(Package("torchtext"))] == [False]
    assert [each.is_sure for each in judge(Package("torchtext", ranges=("<=0.18",)))] == [True]


def test_each_command_keeps_its_released_code():
    codes = [get_code(Fault.COMPANION_TORCH, command) for command in ("lock", "check", "verify")]
    assert codes == ["companion", "companion-mismatch", "wrong-companion"]


def test_a_new_rule_reaches_lock_explain_and_check(run, basic, lock, monkeypatch):
    def judge_age(package, version, environment, matrix):
        is_faulty = package.name == "a" and version >= Version("2")
        return Violation(Fault.EXTENSION_TOOLKIT, package, version, "is too new") if is_faulty else None

    monkeypatch.setattr(packages, "RELEASE_RULES", (*packages.RELEASE_RULES, judge_age))
    basic.add("a", "1")
    basic.add("a", "2")
    assert lock(packages=["a"]).pins["a"] == "1"
    assert "a 2 is too new" in lock(packages=["a==2"]).finding("conflict")
    for command in ("explain", "check"):
        assert "a 2 is too new" in run(command, "spec.yaml", "--json").finding("conflict")
    Path("other.txt").write_text("torch==2.8.0\na==2\n")
    assert "a 2 is too new" in run("check", "other.txt", "--json").finding("extension-abi")
