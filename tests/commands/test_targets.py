"""A spec with targets and groups, through each command that reads it or its lock."""

import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT
from environments import ANY, PYTHON, installed, installs_here, tree
from team import TARGETS, pick, versions, write_spec

from resolver import api
from resolver.spec.reader import read_specs
from resolver.target import Platform

pytest_plugins = ["stand_ins"]

PLATFORMS = {"cluster": "manylinux_2_17_x86_64", "desk": "win_amd64", "laptop": "macosx_14_0_arm64"}


@pytest.fixture
def grouped(index, team):
    index.add("app", "1", "base", "socks; extra == 'x'")
    index.add("tester", "1", "app[x]", "plugin")
    for name in ("base", "socks", "plugin", "writer"):
        index.add(name, "1")
    result = team(packages=["app"], groups={"dev": ["tester"], "docs": ["writer", "plugin"]})
    assert result.code == 0, result.out
    return result


def test_each_target_has_its_build_and_its_file(team, run):
    result = team()
    builds = {"cluster": "2.8.0+cu128", "desk": "2.8.0+cu128", "laptop": "2.8.0", "ci": "2.8.0+cpu"}
    assert versions(result, "torch") == builds
    assert result.json["written"] == ["spec.lock.json", *(f"requirements-{name}.txt" for name in TARGETS)]
    assert run("lock", "--check").code == run("lock", "--check", "requirements-desk.txt").code == 0
    assert team().json["written"] == []
    assert team("--target", "desk").json["target"]["platform"] == "win-64"
    outcome = api.lock("spec.yaml", target="laptop")
    assert (outcome.lock.torch, outcome.targets["ci"].lock.torch) == ("2.8.0+mps", "2.8.0+cpu")


@pytest.mark.slow
@pytest.mark.parametrize("name", PLATFORMS)
def test_pip_takes_each_output_for_its_platform(grouped, name):
    flags = ["--platform", PLATFORMS[name], "--only-binary=:all:", "--no-cache-dir", "-q", "-d", "wheels"]
    subprocess.run([sys.executable, "-m", "pip", "download", *flags, "-r", f"requirements-{name}.txt"], check=True)
    assert sorted(path.name.partition("-")[0] for path in Path("wheels").iterdir()) == ["app", "base", "torch"]


def test_what_a_target_inherits(known):
    top = {
        "gpu": "H100", "torch": "2.8.0+cu126", "platform": "linux-64", "packages": ["a"], "system": ["git"],
        "allow": ["nvjitlink-shadowed"], "env": {"A": "1", "B": "1"}, "output": "deps/train.txt", "name": "x",
    }  # fmt: skip
    mac = {"gpu": "mps", "packages": ["b"], "system": ["vim"], "allow": [], "env": {"B": "2"}, "prefer": "conda"}
    write_spec({"main": None, "mac": mac, "new": {"cuda": "12.8"}}, **top)
    forms = {name: spec.to_json() for name, spec in read_specs(Path("spec.yaml"), known).items()}
    assert [form["cuda"] for form in forms.values()] == ["12.6", None, "12.8"]
    assert [form["output"] for form in forms.values()] == [
        f"deps/train-{x}" for x in ("main.txt", "mac.yml", "new.txt")
    ]
    expected = {
        "platform": None, "packages": ["a", "b"], "system": ["git", "vim"], "allow": [], "env": {"A": "1", "B": "2"},
        "name": "x-mac",
    }  # fmt: skip
    assert {key: forms["mac"][key] for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "code", "line", "said"),
    [
        ("targets:\n  My Box: {gpu: cpu}", "bad-value", 2, "`my-box`"),
        ("targets:\n  ../x: {gpu: cpu}", "bad-value", 2, "lower-case"),
        ("targets: [a, b]\ngpu: cpu", "bad-value", 1, "takes a mapping"),
        ("targets:\n  a: H100", "bad-value", 2, "a: {gpu: H100}"),
        ("targets:\n  a: {gpu: cpu}\n  a: {gpu: T4}", "repeated-key", 3, "line 2"),
        ("targets:\n  a: {gpu: cpu}\n  b: {python: 3.11}", "missing-key", 3, "target b"),
        ("targets:\n  a:\n    gpu: cpu\n    drivr: 5", "unknown-key", 4, "`driver`"),
        ("targets:\n  a: {gpu: cpu, groups: {}}", "unknown-key", 2, "top level"),
        ("targets:\n  a: {gpu: T4}\n  b: {gpu: cpu, cuda: 12.6}", "contradiction", 3, "target b"),
        ("targets:\n  a: {gpu: T4, output: x.txt}\n  b: {gpu: cpu, output: x.txt}", "contradiction", 3, "a and b"),
        ("targets: {" + ", ".join(f"t{n}: {{}}" for n in range(33)) + "}\ngpu: cpu", "bad-value", 1, "limit of 32"),
        ("gpu: cpu\ngroups:\n  dev: [a b]", "bad-value", 3, "groups.dev"),
        ("gpu: cpu\ngroups: {a_b: [], A-b: []}", "repeated-key", 2, "a-b"),
        ("gpu: cpu\nconda: [samtools]", "contradiction", 2, "prefer: conda"),
        ("gpu: cpu\nprefer: conda\nconda: ['$(id)']", "bad-value", 3, "match spec"),
        ("gpu: cpu\nenv: {1A: x}", "bad-value", 2, "not a variable"),
        ("gpu: cpu\nenv: {PATH: /x}", "bad-value", 2, "cannot be set"),
        ('gpu: cpu\nenv: {A: "x\\ny"}', "bad-value", 2, "one line"),
        ("gpu: cpu\nenv:\n  A: 1\n  A: 2", "contradiction", 2, "twice"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_spec_is_placed_and_changes_nothing(run, text, code, line, said):
    Path("spec.yaml").write_text(text)
    result = run("lock", "--json")
    assert (result.code, result.codes, result.json["findings"][0]["line"]) == (2, [code], line)
    assert said in result.finding(code)
    assert [path.name for path in Path().iterdir()] == ["spec.yaml"]


def test_a_refusal_names_each_target_that_fails(index, team):
    index.add("lib", "1", tag=ANY)
    result = team(packages=["lib"], targets=pick("ci", "laptop", desk={"torch": "2.6.0"}))
    assert result.code == 1
    assert result.finding("conflict").startswith("target laptop: ")
    assert result.finding("no-build").startswith("target desk: ")
    assert "target ci" not in result.out
    assert not Path("spec.lock.json").exists()


def test_a_dry_run_shows_the_changes_by_target_and_writes_nothing(index, team, run):
    index.add("app", "1")
    assert team("--dry-run").json["targets"]["ci"]["changes"] == [{"name": "torch", "old": None, "new": "2.8.0+cpu"}]
    assert [path.name for path in Path().iterdir()] == ["spec.yaml"]
    team()
    write_spec(pick("cluster", "desk", ci={"packages": ["app"]}))
    before = tree(".")
    shown = run("lock", "--dry-run").out
    assert tree(".") == before
    assert "+ app 1" in shown.partition("Target ci")[2]
    assert "Target laptop is gone" in shown
    assert "Would write spec.lock.json, requirements-ci.txt\n" in shown


def test_a_target_that_goes_takes_its_file_along_unless_that_was_edited(team, run):
    team()
    with Path("requirements-desk.txt").open("a") as file:
        file.write("mine\n")
    write_spec(pick("cluster", "ci"))
    assert "`targets` changed" in run("lock", "--check", "--json").finding("stale-lock")
    assert "old-output" in run("lock", "--json").codes
    assert (Path("requirements-desk.txt").exists(), Path("requirements-laptop.txt").exists()) == (True, False)


def test_a_renamed_target_keeps_its_lock_without_the_network(index, team):
    team(targets=pick("ci"))
    index.log.clear()
    assert versions(team(targets={"runner": TARGETS["ci"]}), "torch") == {"runner": "2.8.0+cpu"}
    assert index.log == []


def test_the_format_is_2_only_where_it_is_needed_and_the_schema_takes_both(index, team):
    schema = json.loads((ROOT / "data/schemas/lock.json").read_text())
    index.add("app", "1")
    plain = {"targets": None, "gpu": "H100"}
    cases = [(1, plain), (1, {**plain, "groups": {}, "env": {}}), (2, {**plain, "groups": {"dev": ["app"]}})]
    for version, keys in [*cases, (2, {**plain, "env": {"A": "1"}}), (1, plain), (2, {})]:
        assert team(**keys).code == 0
        document = json.loads(Path("spec.lock.json").read_text())
        assert document["version"] == version
        jsonschema.validate(document, schema)
    jsonschema.validate(json.loads((ROOT / "tests/version1/conda/spec.lock.json").read_text()), schema)
    document["targets"]["ci"]["packages"][0]["sha256"] = "short"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, schema)


@pytest.mark.parametrize(
    ("old", "new"), [('"ci": {', '"../ci": {'), ('"dev"\n', '"other"\n'), ('"version": 2', '"version": 1')]
)
def test_a_damaged_lock_of_targets_is_refused(grouped, run, old, new):
    path = Path("spec.lock.json")
    path.write_text(path.read_text().replace(old, new))
    result = run("export", "--format", "requirements", "--target", "desk", "--json")
    assert (result.code, set(result.codes)) == (2, {"bad-lock"})


def test_a_group_holds_what_only_it_needs(grouped, run):
    groups = {pin["name"]: pin.get("groups") for pin in grouped.json["packages"]}
    always = dict.fromkeys(["app", "base", "torch"])
    assert groups == {**always, "tester": ["dev"], "socks": ["dev"], "plugin": ["dev", "docs"], "writer": ["docs"]}
    text = run("export", "--format", "requirements", "--target", "ci", "--group", "docs").out
    assert [line.partition("==")[0] for line in text.splitlines() if "==" in line] == [
        "app", "base", "plugin", "torch", "writer",
    ]  # fmt: skip
    assert "tester==1" in run("dockerfile", "--target", "ci", "--group", "dev").out
    assert "tester" not in run("dockerfile", "--target", "ci").out


def test_groups_are_solved_with_the_rest(index, team):
    for version in "12":
        index.add("app", version)
    index.add("tester", "1", "app<2")
    assert versions(team(packages=["app"], groups={"dev": ["tester"]}), "app") == dict.fromkeys(TARGETS, "1")


def test_a_limit_that_metadata_lacks_does_not_pull_a_group_in(index, team):
    index.add("peft", "0.20.0")
    index.add("gptqmodel", "7.0.0")
    result = team(packages=["peft"], groups={"quant": ["gptqmodel"]}, targets=pick("ci"))
    pins = {pin["name"]: pin for pin in result.json["packages"]}
    assert (pins["peft"]["dependencies"], pins["gptqmodel"]["groups"]) == (["gptqmodel"], ["quant"])


def test_a_conda_package_that_pip_needs_is_not_left_to_a_group(index, forge, lock):
    forge.add_for_python("tqdm", "1", "libbar")
    forge.add("libbar", "1")
    forge.add_for_python("pytest", "1", "tqdm", "libtest")
    forge.add("libtest", "1")
    index.add("app", "1", "tqdm")
    result = lock(prefer="conda", pip=["app"], groups={"dev": ["pytest"]})
    assert [pin["name"] for pin in result.json["packages"] if pin.get("groups")] == ["libtest", "pytest"]
    assert "pytest" not in Path("env.yml").read_text()


@pytest.mark.parametrize(
    ("words", "code", "choices"),
    [
        (["sync", "--target", "clustr"], "unknown-target", TARGETS),
        (["run", "--target", "clustr", "--", "true"], "unknown-target", TARGETS),
        (["verify", "--target", "clustr"], "unknown-target", TARGETS),
        (["explain", "--target", "clustr"], "unknown-target", TARGETS),
        (["lock", "--target", "clustr"], "unknown-target", TARGETS),
        (["why", "app", "--target", "clustr"], "unknown-target", TARGETS),
        (["export", "--format", "pylock", "-o", "pylock.toml"], "choose-target", TARGETS),
        (["dockerfile", "-o", "Dockerfile"], "choose-target", TARGETS),
        (["sync", "--target", "ci", "--group", "tests"], "unknown-group", ["dev", "docs"]),
        (["run", "--target", "ci", "--group", "tests", "--", "true"], "unknown-group", ["dev", "docs"]),
        (["dockerfile", "--target", "ci", "--group", "x", "-o", "Dockerfile"], "unknown-group", ["dev", "docs"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bad_choice_lists_the_choices_and_changes_nothing(grouped, run, words, code, choices):
    before = tree(".")
    result = run(words[0], "--json", *words[1:])
    assert result.code == 2
    assert all(name in result.finding(code) for name in choices)
    assert tree(".") == before


def test_the_variable_chooses_and_a_plain_spec_passes_over_it(team, run, monkeypatch):
    team()
    monkeypatch.setenv("ENVRESOLVE_TARGET", "desk")
    assert "win-64" in run("export", "--format", "requirements").out
    assert "osx-arm64" in run("export", "--format", "requirements", "--target", "laptop").out
    assert team(targets=None, gpu="H100").code == run("export", "--format", "requirements").code == 0
    assert run("export", "--format", "requirements", "--target", "desk", "--json").codes == ["unknown-target"]


OLD = {"old": {"gpu": "GTX 1080 Ti"}}
TWINS = {"a": {"gpu": "RTX 4090"}, "b": {"gpu": "L4"}}


@installs_here
@pytest.mark.parametrize(
    ("gpu", "targets", "taken", "said"),
    [
        (None, TARGETS, "ci", "no NVIDIA GPU"),
        ("NVIDIA H100 80GB HBM3, 535.104.05, 9.0", {**TARGETS, **OLD}, "cluster", "H100"),
        ("NVIDIA GeForce GTX 1070, 535.104.05, 6.1", {**TARGETS, **OLD}, "old", "1070"),
        ("NVIDIA L4, 570.26, 8.9", TWINS, "b", "L4"),
        ("NVIDIA L4, 570.26, 8.9", TARGETS, "cluster", "no target names that GPU"),
        ("NVIDIA L4, 570.26, 8.9", pick("desk", "ci"), "ci", "no target names a GPU"),
        ("NVIDIA L40S, 570.26, 8.9", TWINS, None, "targets a and b all fit"),
        ("NVIDIA GeForce GTX 1070, 535.104.05, 6.1", TARGETS, None, "cluster: torch 2.8.0+cu128 has no kernels"),
        ("NVIDIA A100-SXM4-80GB, 470.82.01, 8.0", TARGETS, None, "this machine has 470.82.01"),
        (None, pick("cluster", "desk"), None, "desk: the lock is for win-64"),
    ],
)
def test_the_host_picks_its_target_and_says_why(team, run, smi, gpu, targets, taken, said):
    team(targets=targets)
    if gpu:
        smi(f"echo '{gpu}'")
    result = run("sync", "--dry-run", "--json")
    assert (result.code, result.json["target"]) == (0 if taken else 2, taken)
    assert said in result.finding("target" if taken else "choose-target")
    assert not Path(".venv").exists()


def test_a_mac_takes_its_gpus_target_before_a_cpu_one(team, run, monkeypatch):
    team(targets={**TARGETS, "plain": {"gpu": "cpu", "platform": "osx-arm64"}})
    monkeypatch.setattr("resolver.machine.host.detect_platform", lambda: Platform.MACOS)
    assert run("sync", "--dry-run", "--json").json["target"] == "laptop"


@pytest.mark.slow
@installs_here
def test_lock_verify_reports_the_target_that_it_verified(team):
    result = team("--verify").json
    assert (result["target_name"], result["build"]["variant"]) == ("ci", "cpu")
    assert [change["new"] for change in result["sync"]["changes"]] == ["2.8.0+cpu"]


@installs_here
def test_a_driver_that_does_not_answer_is_a_warning(team, run, smi):
    team()
    smi("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18")
    [finding] = run("sync", "--dry-run", "--json").json["findings"]
    assert (finding["severity"], "mismatch" in finding["message"]) == ("warning", True)


@installs_here
def test_an_amd_host_picks_its_target(index, team, run, monkeypatch, tmp_path):
    index.add_torch("2.8.0+rocm6.4", tag=ANY)
    assert team(targets={**TARGETS, "amd": {"gpu": "MI250X"}}).code == 0
    monkeypatch.setattr("resolver.machine.host.amd.TOPOLOGY", tmp_path / "nodes")
    for node, (number, taken) in enumerate([(0, "ci"), (110003, "ci"), (90010, "amd")]):
        (tmp_path / f"nodes/{node}").mkdir(parents=True)
        (tmp_path / f"nodes/{node}/properties").write_text(f"simd_count 1\ngfx_target_version {number}\n")
        assert run("sync", "--dry-run", "--json").json["target"] == taken


@pytest.mark.slow
@installs_here
def test_sync_installs_the_groups_that_are_asked_for_and_verify_knows_them(grouped, run):
    assert run("sync", "--group", "dev").code == 0
    assert set(installed()) == {"app", "base", "torch", "tester", "socks", "plugin"}
    report = run("verify", "spec.yaml", "--json")
    assert (report.json["target"], report.json["stages"][0]["status"]) == ("ci", "passed")
    assert "stray" not in report.codes
    assert "writer" in run("verify", "--group", "docs", "--json").finding("missing-package")
    assert run("sync").code == 0
    assert set(installed()) == {"app", "base", "torch"}


def test_explain_shows_the_targets_side_by_side(run):
    write_spec()
    rows = {line.split()[0]: line.split()[1:] for line in run("explain", "spec.yaml").out.splitlines() if line}
    assert rows["Target"] == list(TARGETS)
    assert rows["torch"] == ["2.8.0+cu128", "2.8.0+cu128", "2.8.0+mps", "2.8.0+cpu"]
    assert "Not chosen" in run("explain", "--target", "desk").out
    assert api.explain("spec.yaml", target="ci").chosen.build.variant == "cpu"
    write_spec(torch="2.6.0")
    for command in ("explain", "check"):
        result = run(command, "spec.yaml", "--json")
        assert (result.code, result.finding("no-build").partition(":")[0]) == (1, "target desk")


def test_one_hook_judges_each_targets_file_by_that_target(team, run):
    team()
    assert run("dockerfile", "--target", "ci", "-o", "Dockerfile").code == 0
    files = sorted(path.name for path in Path().iterdir())
    result = run("check", "--skip-others", "--gpu", "GTX 1080 Ti", "--json", *files)
    assert (result.code, len([each for each in result.json["files"] if each["builds"]])) == (0, 7)
    Path("other.txt").write_text("torch==2.8.0\n")
    assert run("check", "--gpu", "GTX 1080 Ti", "other.txt").code == 1
    assert run("check", "--spec", "spec.yaml", "--target", "cluster", "other.txt").code == 0
    assert run("check", "--target", "desk", "other.txt").code == 1
    assert run("check", "--target", "dsk", "other.txt", "--json").codes == ["unknown-target"]
    Path("team.yaml").write_text("targets:\n  desk: {gpu: RTX 5090, torch: 2.6.0}\n")
    assert run("check", "--skip-others", "team.yaml").code == 1
    assert "target desk: " in run("check", "--spec", "spec.yaml", "other.txt", "--json").finding("cpu-build")

    path = Path("requirements-desk.txt")
    path.write_text(path.read_text().replace("cu128", "cu126"))
    assert "RTX 5090" in run("check", path, "--gpu", "A100", "--json").finding("gpu-arch")
    Path("spec.lock.json").unlink()
    assert "RTX 5090" in run("check", path, "--json").finding("gpu-arch")
    Path("spec.yaml").unlink()
    assert "target desk" in run("check", path, "--json").finding("not-checked")


def test_init_and_diagnose_take_one_target(team, run):
    team(env={"A": "b c"})
    text = run("init", "--from", "spec.lock.json", "--part", "desk", "-o", "-").out
    assert all(words in text for words in ("gpu: RTX 5090", "A: b c", "target cluster"))
    Path("log").write_text("RuntimeError: CUDA error: no kernel image is available for execution on the device\n")
    assert run("diagnose", "log", "--spec", "spec.yaml", "--json").codes == ["choose-target"]
    assert "RTX 5090" in run("diagnose", "log", "--target", "desk", "--json").out


def test_the_spec_is_found_from_a_folder_below(team, run, monkeypatch):
    assert "spec.yaml" in run("lock", "--json").finding("usage")
    team(python=PYTHON)
    Path("src").mkdir()
    monkeypatch.chdir("src")
    assert run("lock", "--check").code == 0
    Path(".git").mkdir()
    assert run("lock", "--check").code == 2
