"""What must hold for the whole matrix, on generated targets."""

import re
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from resolver.compat.choice import BuildRequest, find_best, rank_builds
from resolver.compat.refusal import explain_refusal
from resolver.compat.rules import Fit, judge_build
from resolver.matrix.loading import DATA, load_knowledge
from resolver.spec.reader import read_spec
from resolver.target import DEFAULT_GLIBC, Platform, Target
from resolver.versions import Driver

KNOWN = load_knowledge(DATA)
MATRIX = KNOWN.matrix
GENERATIONS = MATRIX.hardware.generations
GPUS = [KNOWN.catalogue.find_by_capability(capability) for capability in GENERATIONS]
PLATFORMS = [Platform.LINUX, Platform.LINUX_ARM, Platform.WINDOWS]

gpus = st.sampled_from(GPUS)
edges = [
    str(MATRIX.hardware.get_own_driver(cuda, platform)) for cuda in MATRIX.hardware.toolkits for platform in PLATFORMS
]
drivers = st.one_of(st.sampled_from(edges), st.builds("{}.{}".format, st.integers(390, 630), st.integers(0, 200))).map(
    Driver.parse
)
targets = st.builds(
    Target,
    platform=st.sampled_from(PLATFORMS),
    gpus=st.lists(gpus, min_size=1, max_size=2, unique=True).map(tuple),
    driver=st.none() | drivers,
    glibc=st.just(DEFAULT_GLIBC),
)
releases = st.sampled_from([SpecifierSet(f"=={release}") for release in MATRIX.releases])


def fitting(target):
    builds = MATRIX.list_builds(target.platform)
    return {(str(build), build.source) for build in builds if judge_build(build, target, MATRIX).fit is not Fit.NO}


@given(targets, gpus)
def test_another_gpu_never_gains_a_build(target, gpu):
    assert fitting(replace(target, gpus=(*target.gpus, gpu))) <= fitting(target)


@given(targets, drivers, drivers)
def test_a_newer_supported_driver_never_loses_a_build(target, one, other):
    older, newer = sorted((one, other), key=lambda driver: (*driver.parts, 999, 999))
    assume(not any(GENERATIONS[gpu.capability].is_dropped_by(newer) for gpu in target.gpus))
    assert fitting(replace(target, driver=older)) <= fitting(replace(target, driver=newer))


@given(st.permutations(["T4", "a100", "g5.xlarge", "sm_90", "T4"]), st.permutations(["numpy<2", "Scipy", "a[y,x]"]))
def test_order_of_input_does_not_matter(names, packages):
    spec = read_spec(None, KNOWN, {"gpu": names, "packages": packages}).to_json()
    assert (spec["gpu"], spec["packages"]) == (["A100", "A10G", "T4", "sm_90"], ["a[x,y]", "numpy<2", "scipy"])


@pytest.mark.slow
def test_every_choice_has_code_for_its_gpu_and_runs_on_the_driver_that_it_states():
    """Checked from the JSON alone, with the cubin rule written out again."""
    chosen = 0
    for platform in PLATFORMS:
        for gpu in GPUS:
            target = Target(platform, (gpu,), glibc=DEFAULT_GLIBC)
            for option in rank_builds(BuildRequest(target), MATRIX):
                if not option.usable:
                    continue
                chosen += 1
                build, (major, minor) = option.build.to_json(), gpu.capability.parts
                assert build["variant"].startswith("cu")
                codes = [(arch.split("_")[0], *divmod(int(arch.split("_")[1]), 10)) for arch in build["archs"] or ()]
                assert build["archs"] is None or any(
                    (x, y) <= (major, minor) and (kind == "compute" or x == major) for kind, x, y in codes
                )
                stated = replace(target, driver=option.build.min_driver)
                assert judge_build(option.build, stated, MATRIX).fit is not Fit.NO, (option.build, gpu)
    assert chosen > 2000


@given(targets, releases)
def test_every_refusal_offers_something_and_each_offer_works(target, torch):
    wish = BuildRequest(target, torch)
    considered = list(rank_builds(wish, MATRIX))
    assume(not any(option.usable for option in considered))
    (finding,) = explain_refusal(wish, considered, MATRIX)
    assert finding.hint
    for release in re.findall(r"`torch: (\S+)`", finding.hint):
        assert find_best(replace(wish, torch=SpecifierSet(f"=={release}")), MATRIX)
    for driver in re.findall(r"upgrade to (\S+)", finding.hint):
        assert find_best(replace(wish, target=replace(target, driver=Driver.parse(driver))), MATRIX)
