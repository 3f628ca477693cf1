"""`matrix --gpu`."""

import re
from pathlib import Path

import pytest

from resolver.compat.choice import BuildRequest, judge_option
from resolver.compat.rules import judge_driver_for_gpus, list_deciding_drivers
from resolver.target import Platform, Target
from resolver.versions import Driver

pytestmark = pytest.mark.slow


def test_the_grid_shows_what_fits_and_why_not(run):
    result = run("matrix", "--gpu", "A100", "--driver", "535", "--torch", "2.11", "--python", "3.12")
    assert result.out.splitlines()[2:] == [
        "torch   cu130   cu129  cu128  cu126",
        "2.11.0  driver  fits   fits   fits*",
        "",
        "  *         the best of its release",
        "  .         no such build",
        "  driver    does not fit; for one, torch 2.11.0+cu130 needs driver 580 or later for CUDA 13.0, and the target"
        " has 535",
        "",
        "The newest that fits is torch 2.11.0+cu126: it runs on A100 (sm_80), and of the builds of 2.11.0 that fit, it"
        " has the oldest CUDA, which asks least of the driver.",
    ]


def test_it_reaches_down_to_a_build_that_fits(run, known):
    rows = re.findall(r"^\d\S+", run("matrix", "--gpu", "K80").out, re.MULTILINE)
    assert (rows[0], rows[-1]) == (str(known.matrix.releases[-1]), "2.3.0")
    assert "\n1.7.0 " in run("matrix", "--gpu", "K80", "--all").out


@pytest.mark.parametrize(
    "flags",
    [
        "--gpu V100 --driver 535",
        "--gpu T4 --gpu B200 --wheels pypi",
        "--gpu MI50",
        "--gpu mps",
        "--gpu K80 --driver 550",
    ],
)
def test_it_agrees_with_explain(run, flags):
    grid, explained = (run(command, "--json", *flags.split()) for command in ("matrix", "explain"))
    assert (grid.code, grid.json["chosen"]) == (0, explained.json["chosen"])
    assert any(build["fit"] != "does not fit" for build in grid.json["builds"]) == (explained.code == 0)


def test_a_release_past_the_matrix(run):
    result = run("matrix", "--gpu", "T4", "--torch", "9.0")
    assert (result.code, "newer than the matrix of" in result.err) == (0, True)


@pytest.mark.parametrize(
    "flags",
    [
        "--driver 535", "update --gpu T4", "update --wheels none", "--gpu T4 --issues", "--html --json",
        "--html a --gpu T4 --gpu MI50", "--html a --torch 2.8", "--html a --gpu T44", "refresh",
    ],
)  # fmt: skip
def test_flags_that_do_not_go_together(run, flags):
    assert run("matrix", *flags.split()).code == 2
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("gpu", ["K80", "V100", "RTX 5090"])
def test_drivers_that_stand_alike_to_the_steps_get_one_verdict(known, gpu):
    matrix = known.matrix
    drivers = [Driver.parse(f"{branch}{rest}") for branch in range(410, 620, 15) for rest in ("", ".99")]
    targets = [Target(Platform.LINUX, (known.catalogue.find(gpu),), Driver(each.parts, "D")) for each in drivers]
    targets = [each for each in targets if not any(judge_driver_for_gpus(each, matrix.hardware))]
    for build in (each for each in matrix.list_builds(Platform.LINUX)[::2] if each.cuda):
        steps, seen = list(list_deciding_drivers(build, matrix)), {}
        for target in targets:
            option = judge_option(build, BuildRequest(target), matrix)
            verdict = option.fit, option.findings, option.rank, option.build.min_driver
            standing = tuple((target.driver.reaches(step), target.driver < step) for step in steps)
            assert seen.setdefault(standing, verdict) == verdict
