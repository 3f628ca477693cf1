"""What pip, uv or the shell rejects gets a finding, and what they accept gets none."""

import subprocess
import sys
from pathlib import Path

import pytest

REJECTED = [
    "torch==2.8.0;",
    "torch[a b]==2.8.0",
    "torch==2.8.0 --hash",
    "torch==2.8.0 --hash=md5:abc",
    "torch==2.8.0 --no-such-option",
    "torch==2.8.0 torchvision",
    "torch=2.8.0",
    "torch==",
    "torch[a==2.8.0",
    "torch==2.8.0; os_name = 'posix'",
    "torch==2.8.0\n--index-url",
    "torch==2.8.0\n--upgrade",
]
ACCEPTED = [
    "torch == 2.8.0",
    "torch[a, b]==2.8.0",
    "torch (==2.8.0)",
    "torch==2.8.0 ; os_name != 'x'",
    f"torch==2.8.0 --hash=sha256:{'0' * 64}",
    "--pre\ntorch==2.8.0",
]


@pytest.mark.parametrize("text", REJECTED)
def test_a_rejected_line_is_a_syntax_error(run, text):
    Path("requirements.txt").write_text(f"{text}\n")
    result = run("check", "requirements.txt", "--json")
    assert (result.code, result.codes) == (2, ["syntax"])
    assert result.json["findings"][0]["line"] == text.count("\n") + 1


@pytest.mark.parametrize("text", ACCEPTED)
def test_an_accepted_line_passes(run, text):
    Path("requirements.txt").write_text(f"{text}\n")
    assert run("check", "requirements.txt", "--json").codes == []


@pytest.mark.slow
@pytest.mark.parametrize("text", [*REJECTED, *ACCEPTED])
def test_the_installers_agree(text):
    """With no index, an installer that could read the file fails only for want of torch."""

    def complain(*words):
        command = [sys.executable, "-m", *words, "--no-index", "-r", "requirements.txt"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr

    Path("requirements.txt").write_text(f"{text}\n")
    # pip lets an empty marker pass, and uv does not.
    is_read = "No solution found" in complain("uv", "pip", "install", "--dry-run", "--no-cache", "--no-config")
    is_read = is_read and "No matching distribution" in complain("pip", "download", "--disable-pip-version-check")
    assert is_read == (text in ACCEPTED)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("\u201ctorch==2.8.0\u201d", "curly quotes"),
        ("\u2018torch>=2.8\u2019 numpy", "curly quotes"),
        ("torch \u2013index-url https://example.org/simple", "long dash"),
        ("torch\xa0numpy", "no-break space"),
    ],
)
def test_a_word_processors_characters_in_a_dockerfile(run, words, cause):
    Path("Dockerfile").write_text(f"FROM python:3.12\nRUN pip install {words}\n", "utf-8")
    assert cause in run("check", "Dockerfile", "--json").finding("syntax")


def test_curly_quotes_elsewhere_in_a_dockerfile_are_text(run):
    text = "FROM python:3.12\n# \u201ctorch\u201d\nRUN echo \u201chello\u201d && pip install torch==2.8.0\n"
    Path("Dockerfile").write_text(text, "utf-8")
    assert run("check", "Dockerfile", "--json").codes == []
