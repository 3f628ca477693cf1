"""The page beside the commands, on seeded inputs."""

import os
import random
import re
from pathlib import Path

import pytest
from matrix_page import make_link, visit

from resolver.commands.explain import explain
from resolver.findings import InvalidInput, Severity, select_errors
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.loading import load_knowledge
from resolver.ranges import allows
from resolver.target import Platform

pytestmark = [pytest.mark.slow, pytest.mark.browser]

SEED = 19
COUNT = int(os.environ.get("ENVRESOLVE_TEST_TARGETS", "120"))
NAMES = [
    "NVIDIA A100-SXM4-80GB", "AMD Radeon RX 7900 XTX", "Tesla T4", "1080ti", "4090", "8xH100", "H100:8", "RTX 4090™",
    "sm_86", "SM 90a", "compute_120", "8.6", "cc 7.5", "sm_101", "sm_95", "75.0", "gfx90a:sramecc+:xnack-", "gfx1010",
    "g5.xlarge", "ml.p4d.24xlarge", "Standard NC6s_v3", "g4ad.xlarge", "n1-standard-8", "rack-7", "P4", "p4d", "M4",
    "Quadro 6000", "RTX 6000", "RTX 1080 Ti", "RTX 4090é", "лаб-100", "тест 100", "T4,", "CPU", "xpu", "constructor",
    "__proto__", "nvidia", "-", "Arc B580",
]  # fmt: skip
DRIVERS = [
    "580", "abc", "R535", "535.x", "535.104.05", "535.104.05.1", "53", "0535", "12.2", "CUDA 12.2", "cuda12",
    "cuda-12.7", "CUDA Version: 13.0", "CUDA 8.0", "CUDA 99", "999", "570.", "toString",
]  # fmt: skip
PLATFORMS = ["Linux-64", "windows", "arm64", "osx-arm64", "linux-aarch64", "win-64", "amiga", "valueOf"]


def strip_code(text):
    return text.replace("`", "")


def generate_driver(chance, known):
    """Mostly a driver at or beside one where a verdict changes."""
    if chance.random() < 0.3:
        return ""
    edges = [each for platform in Platform for each in known.matrix.hardware.list_drivers(platform) if each.major > 440]
    parts = list(chance.choice([each.parts for each in edges] + [(480,), (525,), (590,), (595, 50, 10)] * 3))
    parts = (parts + [chance.choice([0, 7, 120])] * 2)[: chance.randint(1, 3)]
    parts[-1] = max(0, parts[-1] + chance.choice([-1, 0, 0, 1]))
    return ".".join(map(str, parts))


def generate_targets(chance, known, count):
    by_arch = {}
    for gpu in known.catalogue.cards.values():
        by_arch.setdefault(gpu.accelerator, {}).setdefault(gpu.arch, []).append(gpu)
    usual = [gpus for gpus in by_arch["cuda"].values() if not all(gpu.platform for gpu in gpus)]
    everything = [gpus for archs in by_arch.values() for gpus in archs.values()]
    pools = [usual] * 6 + [list(archs.values()) for archs in by_arch.values()] + [everything]
    for _ in range(count):
        pool = chance.choice(pools)
        gpus = [chance.choice(chance.choice(pool)).name for _ in range(chance.choice([1, 2, 2, 3, 5]))]
        platform = chance.choice(["", "", "linux-64", "linux-64", "win-64", "win-64", "linux-aarch64"])
        yield gpus, generate_driver(chance, known), platform


def ask_explain(known, gpus, driver, platform):
    """Return the explanation, or the findings by which the values are refused."""
    flags = {"gpu": gpus, "driver": [driver], "platform": [platform]}
    try:
        return explain(None, {key: texts for key, texts in flags.items() if all(texts)}, None, known)
    except InvalidInput as refusal:
        return refusal.findings


def compare_answer(seen, said, known):
    if isinstance(said, tuple):
        assert (seen["headline"], seen["cells"], seen["spec"]) == ("No answer yet", {}, None)
        return
    Path("spec.yaml").write_text(seen["spec"], encoding="utf-8")
    copied = explain(Path("spec.yaml"), {}, None, known)
    assert copied.request.build_request.target == said.request.build_request.target
    if said.chosen is None:
        assert (seen["headline"].startswith("No build fits"), copied.chosen) == (True, None)
        return
    assert seen["headline"] == f"torch {said.chosen.build}" == f"torch {copied.chosen.build}"
    assert f": {strip_code(said.why)}." in strip_code(seen["answer"])
    needed, given = said.chosen.build.min_driver, said.chosen.target.driver
    assert seen["facts"].get("Driver", "None").split()[0] == str(
        None if given and needed and given < needed else needed
    )
    assert seen["newer"].startswith("Why not") == (said.chosen.build.torch != known.matrix.releases[-1])


def compare_cells(seen, said):
    target = said.request.build_request.target
    options = [*filter(None, [said.chosen]), *said.rejected]
    options = [option for option in options if option.build.accelerator is target.accelerator]
    if not seen["cells"]:
        assert not any(option.usable for option in options)
        return
    assert set(seen["cells"]) == {f"torch {option.build}" for option in options}
    starred = set()
    for option in options:
        word, title = seen["cells"][f"torch {option.build}"]
        is_best = option.usable and option.build.torch not in starred
        starred |= {option.build.torch} if is_best else set()
        assert (word.startswith("✕"), word.startswith("★")) == (not option.usable, is_best), option.build
        assert word.lstrip("✕★ ") in seen["legend"]
        findings = [each for each in option.findings if each.code not in ("outranked", "older-release")]
        messages = {strip_code(each.message) for each in select_errors(findings) or findings}
        shown = set(strip_code(title).splitlines())
        if option.usable or len(target.gpus) == 1:
            assert shown == messages
        else:
            # Each GPU may have a reason of its own about the driver, where the command gives the weightiest.
            assert {each for each in messages if "needs driver" not in each} <= shown
        if option.usable:
            assert word.endswith("fits") == all(each.severity is Severity.NOTE for each in findings)


def test_lists_of_gpus_drivers_and_platforms_get_what_explain_gives(open_page):
    browser, known = open_page(), load_knowledge()
    targets = [
        (["T4", "RTX 5090"], "570.26", ""),
        (["K80", "RTX 4090"], "", ""),
        (["A10", "L4"], "", ""),
        (["A10", "L4"], "570", ""),
        (["sm_107", "V100", "K80"], "", ""),
        (["T4", "GH200"], "", "linux-aarch64"),
        (["Arc B580", "Arc A770"], "", "win-64"),
        (["xpu"], "", "osx-arm64"),
        (["mps"], "570", ""),
        (["cpu"], "", "win-64"),
        *generate_targets(random.Random(SEED), known, COUNT),
    ]
    links = [make_link(gpus, driver=driver, platform=platform, older=1) for gpus, driver, platform in targets]
    outcomes = []
    for target, seen in zip(targets, visit(browser, links), strict=True):
        print(target)
        said = ask_explain(known, *target)
        compare_answer(seen, said, known)
        if not isinstance(said, tuple):
            compare_cells(seen, said)
        outcomes.append(seen["headline"].split()[1] if seen["headline"].startswith("No") else "chosen")
    assert min(map(outcomes.count, ("answer", "build", "chosen"))) > 8


def misspell(chance, name):
    at = chance.randrange(len(name))
    edits = [
        name.lower().replace(" ", ""), name.upper().replace(" ", "-"), f" NVIDIA GeForce {name} 16GB ", f"{name} x2",
        name[:at] + name[at + 1 :], name[:at] + chance.choice("05 ._aX") + name[at:], name.split()[-1],
    ]  # fmt: skip
    return chance.choice(edits)


def test_values_are_read_as_the_command_reads_them(open_page):
    browser, known, chance = open_page(), load_knowledge(), random.Random(SEED)
    names = [*NAMES, *(misspell(chance, name) for name in chance.sample(list(known.catalogue.cards), 150))]
    targets = [
        *(([name], "", "linux-64" if name == "CPU" else "") for name in names),
        *((["A100"], driver, platform) for driver in DRIVERS for platform in ("", "win-64")),
        *((["MI300X"], driver, "") for driver in DRIVERS[:2]),
        *(([gpu], "", platform) for platform in PLATFORMS for gpu in ("T4", "GH200")),
    ]
    links = [make_link(gpus, driver=driver, platform=platform) for gpus, driver, platform in targets]
    for target, seen in zip(targets, visit(browser, links), strict=True):
        print(target)
        said = ask_explain(known, *target)
        compare_answer(seen, said, known)
        if isinstance(said, tuple) and "," not in target[0][0]:
            assert strip_code(re.sub(r"^--\w+: ", "", said[0].message)) in strip_code(seen["answer"])


def test_the_listed_releases_are_those_that_explain_passes(open_page):
    browser, known, chance = open_page(), load_knowledge(), random.Random(SEED)
    tried = {
        "numpy": ["1.26.4", "2.0.0"],
        "transformers": ["4.49.0", "4.56.0", "4.57.6", "5.13.1", "5.14.0", "5.27.1"],
        "diffusers": ["0.35.0", "0.36.0", "0.39.0"],
    }
    cases = [
        (chance.sample(["V100", "T4", "A100", "H100", "RTX 5090", "B300"], chance.randint(1, 2)), driver, build)
        for build in known.matrix.list_builds(Platform.LINUX)
        if build.cuda and build.torch.major == 2 and build.source == "pytorch"
        for driver in [chance.choice(["", "535", "570.26", "575", "580.65.06"])]
    ]
    cases += [
        (gpus, driver, build)
        for build in {
            str(build): build for _, _, build in cases if str(build) in ("2.12.0+cu126", "2.9.0+cu128")
        }.values()
        for gpus, driver in ((["T4", "A100"], "620"), (["A100"], "630"), (["A100"], ""))
    ]
    links = [make_link(gpus, driver=driver, build=str(build)) for gpus, driver, build in cases]
    verdicts = []
    for (gpus, driver, build), seen in zip(cases, visit(browser, links), strict=True):
        for name in [*tried, "torchvision", "torchaudio", "xformers", "vllm"] if seen["packages"] else ():
            listed = seen["packages"][name].replace("up to the newest", ">=0").replace("none known", "<0")
            listed = re.split(", | or ", listed)
            ranges = "|".join(each if each[0] in "<>" else f"=={each}" for each in listed)
            built = (each.version for each in list_known_releases(known.matrix, name) if each.fits(build.torch))
            for version in tried.get(name, built):
                flags = {"gpu": gpus, "torch": [str(build)], "packages": [f"{name}=={version}"]}
                said = explain(None, flags | ({"driver": [driver]} if driver else {}), None, known)
                fits = bool(said.chosen) and "conflict" not in [finding.code for finding in said.findings]
                assert allows(ranges, version) == fits, (flags, driver, listed)
                verdicts.append(fits)
    assert min(verdicts.count(True), verdicts.count(False)) > 50
