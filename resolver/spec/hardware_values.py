"""The parsers of a target's GPU, driver and platform. Each takes the text as typed, and raises BadValue."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from resolver.findings import BadValue, join_words, suggest_spelling
from resolver.matrix.loading import Knowledge
from resolver.matrix.spelling import ANY_TEXT, Spelling, read_text
from resolver.target import Gpu, Platform
from resolver.versions import Cuda, Driver

_PLATFORM_WORDS = {"aarch": Platform.LINUX_ARM, "mac|osx|darwin": Platform.MACOS, "arm": Platform.LINUX_ARM,
                   "win": Platform.WINDOWS, "linux|x86": Platform.LINUX}  # fmt: skip


def parse_gpu(text: str, known: Knowledge) -> Gpu | None:
    """Return the GPU, or None for `auto`."""
    if text.lower() == "auto":
        return None
    if "," in text:
        raise BadValue(f"`{text}` names several GPUs in one string", f"Write a list: `gpu: [{text}]`.")
    return known.catalogue.find(text)


def parse_driver(text: str, known: Knowledge) -> Driver | Cuda:
    return read_text(text, list_driver_spellings(known))


def list_driver_spellings(known: Knowledge) -> Iterator[Spelling[Driver | Cuda]]:
    number = r"r?(?P<key>[1-9][0-9]{2}(?:\.[0-9]{1,3}){0,2})(?:\.[x*])?"
    yield Spelling(number, lambda key, _: Driver.parse(key), other_key="999")
    toolkits = known.matrix.hardware.toolkits
    yield Spelling(
        r"cuda[ -]?(?:version:? ?)?(?P<key>[0-9]{1,2}\.[0-9])",
        partial(_read_shown_cuda, toolkits),
        lambda: [f"{major}.{minor}" for major in range(toolkits[-1].major + 2) for minor in range(10)],
        other_key="99.9",
        edits=((r"^([^.]*[0-9])$", r"\1.0"),),
    )
    yield Spelling(r"[0-9]{1,2}\.[0-9]", _refuse_bare_cuda)
    yield Spelling(ANY_TEXT, _refuse_driver)


def _read_shown_cuda(toolkits: list[Cuda], key: str, text: str) -> Cuda:
    shown = Cuda.parse(f"{float(key):.1f}")
    if not any(cuda.major == shown.major and cuda <= shown for cuda in toolkits):
        nearest = min(toolkits, key=shown.measure_distance)
        raise BadValue(f"the matrix knows no driver for CUDA {shown}", f"Did you mean `CUDA {nearest}`?")
    return shown


def _refuse_bare_cuda(key: str, text: str) -> Cuda:
    raise BadValue(f"`{text}` is a CUDA version, not a driver", f'Did you mean `"CUDA {text}"`?')


def _refuse_driver(key: str, text: str) -> Driver:
    hint = 'Write it as nvidia-smi does: `535.104.05`, its branch `535`, or `"CUDA 12.2"`.'
    raise BadValue(f"`{text}` is not an NVIDIA driver version", hint)


def parse_platform(text: str, known: Knowledge) -> Platform:
    return read_text(text, list_platform_spellings())


def list_platform_spellings() -> Iterator[Spelling[Platform]]:
    yield Spelling("(?P<key>.*)", lambda key, _: Platform(key), lambda: list(Platform))
    for words, guess in _PLATFORM_WORDS.items():
        yield Spelling(f".*({words}).*", partial(_refuse_platform, guess))
    yield Spelling(ANY_TEXT, partial(_refuse_platform, None))


def _refuse_platform(guess: Platform | None, key: str, text: str) -> Platform:
    hint = f"Did you mean `{guess}`?" if guess else suggest_spelling(text, Platform)
    raise BadValue(f"`{text}` is not one of {join_words(Platform, 'or')}", hint)
