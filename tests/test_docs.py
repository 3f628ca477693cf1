"""The docs' examples run, and their lists are whole."""

import re
import shlex
from pathlib import Path

import pytest
from conftest import ROOT
from environments import ANY, installs_here

from resolver.cli.arguments import COMMANDS, make_parser
from resolver.spec.keys import KEYS

PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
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
    shell = "".join(re.findall("```sh\n(.*?)```", PAGES["README.md"] + PAGES["ci.md"], re.DOTALL))
    commands = [shlex.split(line, comments=True)[1:] for line in shell.splitlines() if line.startswith("envresolve ")]
    results = [(words, run(*words)) for words in commands]
    assert len(results) >= 10
    assert [(words, result) for words, result in results if result.code != (words[0] == "verify")] == []


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page.name]):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles], page.name


def test_every_key_flag_and_code_is_listed():
    source = "".join(path.read_text() for path in ROOT.glob("resolver/**/*.py"))
    codes = set(re.findall(r'\b(?:error|warning|note)\(\s*"([a-z-]+)"', source))
    commands = make_parser(COMMANDS)._subparsers._group_actions[0].choices.values()
    helps = " ".join(flag for command in commands for flag in command._option_string_actions)
    flags = {*re.findall(r"--[a-z-]+", helps)} - {"--help"}
    assert len(codes) > 50
    assert [code for code in codes if f"`{code}`" not in MANUAL] == []
    assert [key for key in KEYS if f"`{key}`" not in PAGES["spec.md"]] == []
    assert [flag for flag in flags if not re.search(rf"{flag}\b", MANUAL)] == []
