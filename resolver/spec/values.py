"""One parser for each kind of value in a spec. Each takes the text as typed, and raises BadValue.

Those of the GPU, driver and platform are in hardware_values.py.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import PurePosixPath, PureWindowsPath

from resolver.findings import BadValue, join_words, suggest_spelling
from resolver.matrix import neighbours, unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.spec.requirements import split_channel
from resolver.target import VARIABLE_NAME
from resolver.versions import Cuda, Glibc, Python, Rocm


def parse_cuda(text: str, known: Knowledge) -> Cuda:
    built = sorted(filter(None, map(Cuda.of_variant, known.matrix.variants)))
    lower = text.lower().lstrip("+")
    match = re.fullmatch(r"(?:cuda ?)?([0-9]{1,2})(?:\.([0-9]))?(?:\.[0-9]{1,3})?", lower)
    wanted = (
        Cuda.parse(f"{int(match[1])}.{match[2] or 0}") if match else Cuda.of_variant(f"cu{lower.removeprefix('cu')}")
    )
    if wanted is None:
        hint = "For the CPU build write `gpu: cpu`." if lower == "cpu" else "Write it as `12.6` or `cu126`."
        raise BadValue(f"`{text}` is not a CUDA version", hint)
    if wanted not in built and not unknown_releases.may_be_built(wanted, known.matrix):
        nearest = min(built, key=wanted.measure_distance)
        hint = f"Did you mean `{nearest}`? If {wanted} is what nvidia-smi shows, write `driver: CUDA {wanted}` instead."
        raise BadValue(f"no torch was built for CUDA {wanted}", hint)
    return wanted


def parse_rocm(text: str, known: Knowledge) -> Rocm:
    wanted = Rocm.of_variant(f"rocm{text.lower().lstrip('+').removeprefix('rocm').strip()}")
    if wanted is None:
        raise BadValue(f"`{text}` is not a ROCm version", "Write it as `6.4` or `rocm6.4`.")
    built = sorted(filter(None, map(Rocm.of_variant, known.matrix.variants)))
    if wanted not in built and not unknown_releases.may_be_built(wanted, known.matrix):
        nearest = max((rocm for rocm in built if rocm <= wanted), default=built[0])
        raise BadValue(f"no torch was built for ROCm {wanted}", f"Did you mean `{nearest}`?")
    return wanted


def parse_python(text: str, known: Knowledge) -> Python:
    try:
        parsed = Python.parse(text.lower())
    except ValueError:
        digits = re.search(r"3\.?([0-9]{1,2})", text)
        hint = f"Did you mean `3.{digits[1]}`?" if digits else "Write it as `3.11` or `3.11.7`."
        raise BadValue(f"`{text}` is not a Python version", hint) from None
    oldest = known.matrix.oldest_python
    if parsed.minor < oldest.minor:
        # 3.1 is what remains of 3.10 where it was read as a number.
        near = 10 if parsed.minor == 1 else oldest.minor
        raise BadValue(f"no torch in the matrix runs on Python {parsed}", f"Did you mean `3.{near}`?")
    return parsed


def parse_glibc(text: str, known: Knowledge) -> Glibc:
    if not re.fullmatch(r"2\.[1-9][0-9]", text):
        raise BadValue(f"`{text}` is not a glibc version", "Write it as `ldd --version` does, such as `2.28`.")
    return Glibc.parse(text)


def make_choice_parser(*valid: str) -> Callable[[str, Knowledge], str]:
    def parse(text: str, known: Knowledge) -> str:
        if text.lower() not in valid:
            raise BadValue(f"`{text}` is not one of {join_words(valid, 'or')}", suggest_spelling(text, valid))
        return text.lower()

    return parse


def parse_channel(text: str, known: Knowledge) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.+:/~%-]*", text):
        raise BadValue("a channel is a name or an address, without spaces or credentials", "Write it as `conda-forge`.")
    if "/t/" in text:
        hint = "Name the channel here, and give its address with the token in .condarc."
        raise BadValue("the address holds a token, which would end up in the lock", hint)
    return text


def parse_match_spec(text: str, known: Knowledge) -> str:
    """Return the match spec as it is written. conda's own parser judges its version and build at the solve."""
    channel, rest = split_channel(text)
    if channel:
        parse_channel(channel, known)
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]*([ =<>!~\[][ -~]*)?", rest):
        hint = 'Write it as conda does: "libblas=*=*mkl" or "bioconda::samtools>=1.20". Quote one that has a comma.'
        raise BadValue("a match spec is a package's name, and then perhaps its version and build", hint)
    return text


def parse_variable(text: str, known: Knowledge) -> tuple[str, str]:
    name, _, value = text.partition(" ")
    if not re.fullmatch(VARIABLE_NAME, name):
        raise BadValue(f"`{name}` is not a variable's name", "Use letters, digits and `_`, and start with no digit.")
    if name.upper() in ("PATH", "VIRTUAL_ENV", "CONDA_PREFIX"):
        raise BadValue(f"`{name}` is what leads to the environment, so it cannot be set", "Remove it.")
    if not value.isprintable():
        raise BadValue(f"the value of `{name}` is not one line of text", "Write it on one line, without tabs.")
    return name, value


def parse_debian_package(text: str, known: Knowledge) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+]", text):
        hint = "Give one name an entry, in lower case, with no version or option."
        raise BadValue(f"`{text}` is not a Debian package name", hint)
    return text


def parse_moment(text: str, known: Knowledge) -> str:
    """Return a moment in UTC. A bare date counts to its end, and a time with no zone is in UTC already."""
    try:
        if len(text) <= len("2026-12-20"):
            return f"{date.fromisoformat(text)}T23:59:59Z"
        parsed = datetime.fromisoformat(text)
        parsed = parsed.astimezone(UTC) if parsed.tzinfo else parsed
    except (ValueError, OverflowError):
        raise BadValue(f"`{text}` is not a date", "Write it as `2026-12-20` or `2026-12-20T08:00:00Z`.") from None
    return f"{parsed.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


def parse_issue_id(text: str, known: Knowledge) -> str:
    ids = [issue["id"] for issue in known.matrix.issues]
    if text.lower() not in ids and not neighbours.is_finding_id(text.lower()):
        raise BadValue(f"`{text}` is not the id of a known issue", suggest_spelling(text, ids))
    return text.lower()


def parse_name(text: str, known: Knowledge) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,99}", text):
        guess = re.sub(r"[^\w.+-]+", "-", text).strip("-.+")[:100]
        hint = f"Did you mean `{guess}`?" if guess else ""
        raise BadValue(f"`{text}` is not a name: use up to 100 letters, digits and . _ + -", hint)
    return text


def parse_output(text: str, known: Knowledge) -> str:
    path = PurePosixPath(text.replace("\\", "/"))
    if (
        PureWindowsPath(text).anchor
        or ".." in path.parts
        or not path.name
        or text[-1] in "/\\"
        or not text.isprintable()
    ):
        hint = "Write a file name such as `train.txt`; `--out` moves the whole folder."
        raise BadValue(f"`{text}` is not a file in or below the spec's folder", hint)
    if path.name.lower().endswith(".lock.json"):
        raise BadValue(f"`{text}` is the name of a lock", "Write a file name such as `train.txt`.")
    return str(path)
