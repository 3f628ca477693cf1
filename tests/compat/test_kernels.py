from dataclasses import replace

import pytest

from resolver.compat.kernels import KernelSupport, find_cuda_support
from resolver.compat.rules import judge_build
from resolver.target import Platform, Target
from resolver.versions import Capability, Driver


def build_of(known, name):
    return next(build for build in known.matrix.list_builds(Platform.LINUX) if str(build) == name)


@pytest.mark.parametrize(
    ("arch", "gpu", "variant", "expected"),
    [
        ("sm_86", "8.9", "cu128", KernelSupport.NATIVE),
        ("sm_86", "8.0", "cu128", KernelSupport.NONE),
        ("sm_90", "10.0", "cu128", KernelSupport.NONE),
        ("sm_100", "10.3", "cu128", KernelSupport.NATIVE),
        ("sm_100", "11.0", "cu130", KernelSupport.NONE),
        ("sm_101", "11.0", "cu129", KernelSupport.NATIVE),
        ("compute_90", "12.0", "cu128", KernelSupport.PTX),
        ("compute_120", "10.0", "cu128", KernelSupport.NONE),
        ("sm_100a", "10.3", "cu129", KernelSupport.NONE),
        ("sm_100a", "10.0", "cu129", KernelSupport.NATIVE),
        ("compute_100f", "10.3", "cu129", KernelSupport.PTX),
        ("compute_100f", "12.0", "cu129", KernelSupport.NONE),
        ("sm_80", "8.7", "cu130", KernelSupport.NONE),
        ("sm_80", "8.7", "cu132", KernelSupport.NATIVE),
        ("sm_87", "8.7", "cu129", KernelSupport.NATIVE),
        ("sm_87", "8.9", "cu129", KernelSupport.NONE),
    ],
)
def test_which_code_runs_where(known, arch, gpu, variant, expected):
    build = replace(build_of(known, "2.8.0+cu128"), archs=(arch,), variant=variant)
    generations = known.matrix.hardware.generations
    capability = Capability.parse(gpu)
    assert find_cuda_support(build, capability, generations[capability], generations) is expected


def test_ptx_needs_the_toolkits_own_driver(known):
    build = replace(build_of(known, "2.8.0+cu129"), archs=("compute_80",))
    target = Target(Platform.LINUX, (known.catalogue.find("H100"),), Driver.parse("550.54.14"))
    verdict = judge_build(build, target, known.matrix)
    assert str(verdict.min_driver) == "575.51.03"
    assert [finding.code for finding in verdict.findings if finding.severity == "error"] == ["driver"]


def test_unknown_architectures_never_serve_a_jetson(known):
    build = replace(build_of(known, "2.13.0+cu132"), archs=None, platform=Platform.LINUX_ARM)
    verdict = judge_build(build, Target(Platform.LINUX_ARM, (known.catalogue.find("Orin"),)), known.matrix)
    assert [finding.code for finding in verdict.findings if finding.severity == "error"] == ["gpu-arch"]
