"""Writing environment files, and reading what `check` makes of them."""

import re
import shlex
from pathlib import Path
from textwrap import dedent

import pytest

WHL = "https://download.pytorch.org/whl"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(text).lstrip("\n").replace("WHL", WHL))


def told(result):
    """The errors and warnings, as `error:code@line`."""
    findings = [each for each in result.json["findings"] if each["severity"] != "note"]
    return " ".join(f"{each['severity']}:{each['code']}@{each.get('line')}" for each in findings)


def table(name, *rows):
    """A test of rows (text, flags, what is told): the exit code must agree too."""

    @pytest.mark.parametrize(
        ("text", "flags", "expected"), rows, ids=[re.sub(r"\s+", " ", f"{row[0]} {row[1]}")[-90:] for row in rows]
    )
    def test(run, text, flags, expected):
        write(name, text)
        result = run("check", name, "--json", *shlex.split(flags))
        assert told(result) == expected, (text, flags, told(result))
        assert result.code == (2 if "syntax" in expected else 1 if "error" in expected else 0)

    return test
