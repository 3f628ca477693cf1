"""`matrix --gpu`, and the page of `matrix --html` in a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from browser import ENTER, Browser

from resolver.compat.choice import BuildRequest, judge_option
from resolver.compat.rules import judge_driver_for_gpus, list_deciding_drivers
from resolver.target import Platform, Target
from resolver.versions import Driver

pytestmark = pytest.mark.slow

HOSTILE = "</script><img src=x> $& {{js}}"
TEAM = f"""
format: 1
sources: {{us: Our lab}}
cards: [{{capability: 7.0, names: [{json.dumps(HOSTILE)}], evidence: documented, source: [us]}}]
"""
CELLS = "return [...document.querySelectorAll('#grid button')].map(b => [b.dataset.build, b.className, b.title])"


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
        "--html a --gpu T4 --gpu L4", "--html a --torch 2.8", "--html a --gpu T44", "refresh",
    ],
)  # fmt: skip
def test_flags_that_do_not_go_together(run, flags):
    assert run("matrix", *flags.split()).code == 2
    assert list(Path().iterdir()) == []


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    (folder / "team.yaml").write_text(TEAM)
    settings = {"ENVRESOLVE_MATRIX": str(folder / "team.yaml"), "ENVRESOLVE_DATA_DIR": str(folder)}
    command = [sys.executable, "-m", "resolver", "matrix", "--html", "grid.html", "--gpu", "V100", "--driver", "535"]
    subprocess.run(command, cwd=folder, env={**os.environ, **settings}, check=True)
    return folder / "grid.html"


def test_the_page_stands_alone(page):
    text = page.read_text()
    assert not re.search(r"https?://|<link|<img|@import", text)
    assert text.count("</script>") == 2


@pytest.fixture(scope="module")
def chromium():
    programs = [shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")]
    if not all(programs):
        pytest.skip("chromium and chromedriver are not both on PATH")
    browser = Browser(*programs)
    yield browser
    browser.close()


@pytest.fixture
def browser(chromium, page):
    chromium.open(page.as_uri())
    yield chromium
    assert chromium.errors() == []


@pytest.mark.browser
@pytest.mark.parametrize(
    ("gpu", "platform", "driver"),
    [
        ("V100", "linux-64", "535"),
        ("RTX 5090", "win-64", "576.02"),
        ("GTX 1080 Ti", "linux-64", "470.42.01"),
        ("GH200", "linux-aarch64", ""),
        ("RX 7900 XTX", "linux-64", ""),
        ("Arc B580", "win-64", ""),
        ("mps", "osx-arm64", ""),
    ],
)
def test_each_cell_is_what_the_command_says_and_the_spec_gets_its_build(browser, run, gpu, platform, driver):
    browser.type("#gpu", gpu.lower() + ENTER)
    browser.click(f"#platform option[value='{platform}']")
    if browser.run("return !document.getElementById('driver').disabled"):
        browser.click(f"#driver option[value='{driver}']")
    browser.click("#older")
    flags = ["--gpu", gpu, "--platform", platform, *(["--driver", driver] if driver else [])]
    said = run("matrix", "--json", *flags).json
    assert {name: ("no" not in classes.split(), title) for name, classes, title in browser.run(CELLS)} == {
        f"torch {build['torch']}+{build['variant']}": (
            build["fit"] != "does not fit",
            "\n".join(finding["message"] for finding in build["findings"]),
        )
        for build in said["builds"]
    }
    assert f"{said['chosen']['torch']}+{said['chosen']['variant']}" in browser.text("#answer")
    Path("spec.yaml").write_text(browser.text("#spec"))
    assert run("explain", "spec.yaml", "--json").json["chosen"] == said["chosen"]


@pytest.mark.browser
def test_a_cell_tells_its_reason_or_gives_its_spec(browser):
    browser.click("[data-build='torch 2.13.0+cu130']")
    assert "has no kernels for V100 (Volta, sm_70)" in browser.text("#detail")
    assert browser.text("#spec-box") == ""
    browser.click("[data-build='torch 2.10.0+cu129']")
    browser.call("/permissions", {"descriptor": {"name": "clipboard-read"}, "state": "granted"})
    browser.click("#copy")
    assert browser.run("return navigator.clipboard.readText()") == (
        "torch: 2.10.0+cu129\ngpu: V100\ndriver: 535\nplatform: linux-64\nprefer: pip\n"
    )


@pytest.mark.browser
def test_a_driver_that_drops_the_gpu_and_the_link_to_it(browser):
    browser.click("#driver option[value='595.45.04']")
    browser.open(browser.call("/url"))
    assert "No build fits: driver 595.45.04 does not support V100" in browser.text("#answer")
    assert browser.text("#results") == ""


@pytest.mark.browser
def test_names_as_people_type_them(browser):
    browser.type("#gpu", "4090" + ENTER)
    assert "RTX 4090" in browser.text("#answer")
    browser.click("h1")
    browser.type("#gpu", "Voodoo" + ENTER)
    assert "still showing RTX 4090" in browser.text("#gpu-help")
    for typed, name in (
        ("NVIDIA A100-SXM4-80GB", "A100"),
        ("AMD Radeon RX 7900 XTX", "RX 7900 XTX"),
        ("Tesla T4", "T4"),
    ):
        browser.click("h1")
        browser.type("#gpu", typed + ENTER)
        assert f"it runs on {name} (" in browser.text("#answer")
    browser.click("h1")
    browser.type("#gpu", "M4" + ENTER)
    assert "may be an Apple chip" in browser.text("#gpu-help")


@pytest.mark.browser
def test_a_teams_text_stays_text(browser):
    browser.type("#gpu", HOSTILE + ENTER)
    assert f"it runs on {HOSTILE} (sm_70)" in browser.text("#answer")
    assert f"gpu: {json.dumps(HOSTILE)}" in browser.text("#spec")
    assert browser.run("return document.images.length") == 0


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
