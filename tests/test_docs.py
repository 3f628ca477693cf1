"""The docs' examples run, and their lists are whole."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from environments import ANY, installs_here

from resolver.cli.arguments import COMMANDS, make_parser
from resolver.compat.violations import Fault, get_code
from resolver.spec.keys import KEYS

PATHS = (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in PATHS}
MANUAL = "".join(PAGES.values())


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block.partition("\n")[0])
def test_examples_show_what_is_printed(run, monkeypatch, block):
    command, _, shown = block.partition("\n")
    monkeypatch.chdir(ROOT)
    result = run(*shlex.split(command)[2:])
    assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), result.out + result.err, re.DOTALL)


@pytest.mark.parametrize("block", blocks("yaml"), ids=len)
def test_specs_have_a_build(run, block):
    Path("spec.yaml").write_text(block)
    assert run("explain", "spec.yaml").code == 0


@pytest.mark.parametrize("block", blocks("python"), ids=len)
def test_python_examples_run(basic, block):
    assert "assert" in block
    exec(block, {})


@pytest.mark.slow
@installs_here
def test_the_first_screen_and_ci_commands(index, run):
    """On a hollow torch, so that only `verify` has cause to fail."""
    for variant in ("cu130", "cu132"):
        index.add_torch(f"2.16.0+{variant}", tag=ANY)
    shell = "".join(re.findall("```sh\n(.*?)```", PAGES["README.md"] + PAGES["docs/guides/ci.md"], re.DOTALL))
    commands = [shlex.split(line, comments=True)[1:] for line in shell.splitlines() if line.startswith("envresolve ")]
    results = [(words, run(*words)) for words in commands]
    assert len(results) >= 10
    assert [(words, result) for words, result in results if result.code != (words[0] == "verify")] == []


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the line is for a POSIX shell")
def test_the_bill_of_materials(basic, lock):
    basic.add("tqdm", "4.1")
    locked = {each["name"]: (each["version"], each["sha256"]) for each in lock(packages=["tqdm"]).json["packages"]}
    [line] = [block for block in blocks("sh") if "cyclonedx-py" in block]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-o", "pipefail", "-c", line], env={**os.environ, "PATH": path}, check=True)
    bill = json.loads(Path("sbom.json").read_text())
    assert (bill["bomFormat"], len(locked)) == ("CycloneDX", 2)
    assert locked == {
        each["name"]: (each["version"], each["externalReferences"][0]["hashes"][0]["content"])
        for each in bill["components"]
    }


def test_links_lead_somewhere():
    for page in PATHS:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles], page.name


def test_every_key_flag_and_code_is_listed():
    source = "".join(path.read_text() for path in ROOT.glob("resolver/**/*.py"))
    codes = set(re.findall(r'\b(?:error|warning|note)\(\s*"([a-z-]+)"', source))
    codes |= {get_code(fault, command) for fault in Fault for command in ("lock", "check", "verify")} - {None}
    commands = make_parser(COMMANDS)._subparsers._group_actions[0].choices.values()
    helps = " ".join(flag for command in commands for flag in command._option_string_actions)
    flags = {*re.findall(r"--[a-z-]+", helps)} - {"--help"}
    assert len(codes) > 50
    assert [code for code in codes if f"`{code}`" not in MANUAL] == []
    assert [key for key in KEYS if f"`{key}`" not in PAGES["docs/reference/spec.md"]] == []
    assert [flag for flag in flags if not re.search(rf"{flag}\b", MANUAL)] == []


@pytest.mark.slow
@installs_here
def test_the_tutorial(index, run):
    """On a hollow torch, so that only `verify` has cause to fail."""
    index.add_torch("2.9.1+cu128", tag=ANY)
    index.add_torch("0.24.1+cu128", "torch==2.9.1", name="torchvision", tag=ANY)
    codes = {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGES["docs/tutorial.md"], re.DOTALL):
        if language == "yaml":
            Path("spec.yaml").write_text(block)
        elif block.startswith("envresolve "):
            words = shlex.split(block)[1:]
            codes[words[0]] = run(*words).code
    assert codes == {"init": 0, "explain": 0, "lock": 0, "sync": 0, "verify": 1}


def test_the_architecture_page_names_what_exists():
    page = PAGES["docs/architecture.md"]
    paths = re.findall(r"`([\w/]+(?:\.py|/))`", page)
    assert len(paths) > 30
    assert [path for path in paths if not ((ROOT / "resolver" / path).exists() or (ROOT / path).exists())] == []
    for path, function in re.findall(r"`([\w/]+\.py)`: `(\w+)`", page):
        assert f"def {function}(" in (ROOT / "resolver" / path).read_text("utf-8")
