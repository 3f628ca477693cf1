import json
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from resolver.findings import InvalidInput
from resolver.spec.keys import KEYS
from resolver.spec.reader import read_spec

FULL = """\
torch: 2.10
gpu: [T4, H100]
prefer: pip
driver: 535.10
python: 3.10
platform: linux-64
glibc: 2.30
cuda: cu126
packages: [torchvision, "Transformers >= 4.45"]
pip: [clearml]
channels: [conda-forge]
system: [rsync]
wheels: auto
exclude-newer: 2026-12-20
allow: []
name: trainer
output: train.txt
"""


# Keys that the normal form has only where they are set.
OPTIONAL = {"conda", "env", "rocm", "constraints", "overrides", "compile", "indexes", "find-links"}


def normal(known, content):
    Path("spec.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_spec(Path("spec.yaml"), known).to_json()


def test_versions_are_the_text_typed(known):
    assert normal(known, FULL) == {
        "torch": "==2.10.*", "gpu": ["H100", "T4"], "prefer": "pip", "driver": "535.10", "python": "3.10",
        "platform": "linux-64", "glibc": "2.30", "cuda": "12.6", "packages": ["torchvision", "transformers>=4.45"],
        "pip": ["clearml"], "channels": ["conda-forge"], "system": ["rsync"], "wheels": "auto",
        "exclude-newer": "2026-12-20T23:59:59Z", "allow": [], "name": "trainer", "output": "train.txt",
    }  # fmt: skip


@pytest.mark.parametrize(
    "content",
    [
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("\n", "\r\n"),
        FULL.replace("\n", "  # why\n\n"),
        "---\n" + FULL.replace("prefer: pip", "Prefer:   'PIP'").replace("exclude-newer", "exclude_newer"),
        FULL.replace("[T4, H100]", "\n  - h100\n  - Tesla T4"),
    ],
)
def test_files_as_people_save_them(known, content):
    assert normal(known, content) == normal(known, FULL)


def test_all_errors_come_at_once_with_their_lines(run):
    Path("spec.yaml").write_text("torch: 2.8.7\ngpu:\n  - T4\n  - H10\nprefer: pipp\npyton: 3.11\nprefer: pip\n")
    result = run("lock", "spec.yaml")
    assert (result.code, result.out) == (2, "")
    assert [line for line in result.err.splitlines() if "`H100`" not in line] == [
        "spec.yaml:1: error[bad-value] torch: no torch release matches `2.8.7`; the matrix has 1.7.0 to 2.16.0",
        "  hint: Did you mean `2.8.0`?",
        "spec.yaml:4: error[unknown-gpu] gpu: `H10` is not a known GPU or cloud instance",
        "spec.yaml:5: error[bad-value] prefer: `pipp` is not one of pip or conda",
        "  hint: Did you mean `pip`?",
        "spec.yaml:6: error[unknown-key] `pyton` is not a key of a spec",
        "  hint: Did you mean `python`?",
        "spec.yaml:7: error[repeated-key] `prefer` is given twice; the first is on line 5",
        "  hint: Keep one of them.",
    ]
    assert "Did you mean `H100`" in result.err


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("torch: nightly", "nightly"),
        ("torch: 2.9.0.dev20250801+cu128", "expire"),
        ("torch: 1.4.0", "`1.7.0`"),
        ("torch: >=2.4", "quotes"),
        ("torch: !=2.9.0", "quotes"),
        ("torch: [2.8]", "single value"),
        ("torch:", "no value"),
        ("torch: 2.8.0+cpu", "CPU build"),
        ("driver: 12.2", '"CUDA 12.2"'),
        ("driver: CUDA 19.0", "CUDA 13.5"),
        ("driver: newest", "535.104.05"),
        ("python: 3.1", "`3.10`"),
        ("python: py311", "`3.11`"),
        ("platform: windows", "`win-64`"),
        ("platform: osx-arm64", "gpu: mps"),
        ("glibc: 228", "2.28"),
        ("cuda: 12.2", "driver: CUDA 12.2"),
        ("packages: [numpy=1.26]", "numpy==1.26"),
        ("packages: [numpy>=1.24,<2]", "quote the whole requirement"),
        ("packages: [pytorch]", "conda's name"),
        ("packages: ['a @ git+https://user:secret@example.org/a.git']", "holds credentials"),
        ('packages: ["a\\n--index-url http://example.org"]', "not a requirement"),
        ("packages: [numpy", "not valid YAML"),
        ("system: ['rsync; rm -rf /']", "Debian package"),
        ("wheels: none", "wheels: auto"),
        ("exclude-newer: 20.12.2026", "2026-12-20"),
        ("allow: [numpy-2]", "`numpy2`"),
        ("name: my env", "`my-env`"),
        ("output: ../up.txt", "below the spec's folder"),
        ("output: spec.yaml", "the spec itself"),
        ("output: spec.lock.json", "name of a lock"),
        ("\tpython: 3.11", "tabs"),
    ],
)
def test_one_error(run, text, phrase):
    Path("spec.yaml").write_text(f"gpu: [T4]\n{text}\n")
    result = run("lock", "spec.yaml", "--json")
    (finding,) = result.json["findings"]
    assert (result.code, finding["file"], finding["line"]) == (2, "spec.yaml", 2)
    assert phrase in f"{finding['message']} {finding['hint']}"
    assert "secret" not in result.out


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("", "is empty"),
        ("- T4", "not a mapping"),
        ("torch: 2.8.0", "`gpu` is required"),
        ("gpu: []", "no value"),
        ("gpu: T4, H100", "gpu: [T4, H100]"),
        ("gpu: [GH200, H100]", "mix platforms"),
        ("gpu: [cpu, H100]", "no one build"),
        ("gpu: [auto, H100]", "`auto` cannot"),
        ("gpu: GH200\nplatform: linux-64", "only on linux-aarch64"),
        ("gpu: cpu\ncuda: 12.6", "asks for a CUDA build"),
        ("gpu: T4\ntorch: 2.8.0+cu126\ncuda: 12.8", "+cu126"),
        ("gpu: " + "[" * 5000, "nested too deeply"),
        ("gpu: T4\n" + "#" * 300_000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_whole_spec_errors(run, text, phrase):
    Path("spec.yaml").write_text(text)
    result = run("explain", "spec.yaml")
    assert result.code == 2
    assert phrase in result.err


def test_a_missing_file_and_bad_usage_still_give_json(run):
    assert run("lock", "none.yaml", "--json").codes == ["unreadable"]
    result = run("lock", "--json")
    assert (result.code, result.codes) == (2, ["usage"])


def test_text_cannot_drive_the_terminal(run):
    result = run("explain", "--gpu", "\x1b[31m[bold]x")
    assert "`\\x1b[31m[bold]x`" in result.err


def test_no_break_spaces_are_spaces(known):
    text = "gpu: T4\npackages:\n  - numpy\n"
    assert normal(known, text.replace(" ", "\N{NO-BREAK SPACE}")) == normal(known, text)


def test_a_channels_token_is_refused_unshown(lock):
    result = lock(channels=["https://example.org/t/s3cret/main"])
    assert (result.code, "s3cret" in result.out) == (2, False)


@given(
    st.sampled_from(list(KEYS)), st.text("0123456789.+*<>=!~,;@[]{}:'\"&|-_ cuvxté²\\\n", max_size=14), st.booleans()
)
def test_no_value_ends_in_a_traceback(known, key, text, quoted):
    try:
        spec = normal(known, f"{key}: {json.dumps(text) if quoted else text}\n" + "gpu: T4\n" * (key != "gpu"))
    except InvalidInput as failure:
        assert all(finding.file == "spec.yaml" and finding.line for finding in failure.findings)
    else:
        assert set(spec) - {"paths"} <= set(KEYS) and {"gpu", key} - set(spec) <= OPTIONAL


def test_the_schema_takes_what_the_reader_takes():
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / "data/schemas/spec.json").read_text()))
    yaml = YAML(typ="safe")
    for text in (
        FULL.replace("2026-12-20", "'2026-12-20'"),
        *(path.read_text() for path in ROOT.glob("examples/*/spec.yaml")),
    ):
        validator.validate(yaml.load(text))
    for text in ("torch: 2.8", "gpu: T4\nprefer: poetry", "gpu: T4\npyton: 3"):
        assert not validator.is_valid(yaml.load(text))
