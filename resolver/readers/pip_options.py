"""pip's and uv's options, which a requirements file and a command line share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resolver.findings import Place
from resolver.readers.declared import IndexRole

ROLES = {
    "--index-url": IndexRole.MAIN,
    "--default-index": IndexRole.MAIN,
    "--extra-index-url": IndexRole.EXTRA,
    "--index": IndexRole.EXTRA,
    "--find-links": IndexRole.LINKS,
}
_SHORT = {
    "-i": "--index-url",
    "-f": "--find-links",
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-t": "--target",
    "-p": "--python",
    "-C": "--config-settings",
    "-P": "--upgrade-package",
    "-b": "--build-constraint",
}
_WITH_VALUE = frozenset(
    [
        *ROLES,
        *_SHORT.values(),
        *"""--requirements --constraints --override --overrides --abi --allow-insecure-host --build-option --cache-dir
        --cert --client-cert --config-file --config-setting --default-timeout --directory --exclude-newer
        --exists-action --extra --global-option --group --hash --implementation --index-strategy --install-option
        --keyring-provider --link-mode --log --no-binary --no-build-isolation-package --only-binary --platform --prefix
        --prerelease --progress-bar --project --proxy --python-platform --python-version --reinstall-package --report
        --resolution --resume-retries --retries --root --root-user-action --src --timeout --torch-backend
        --all-releases --only-final --trusted-host --upgrade-strategy --use-deprecated --use-feature""".split(),  # noqa: SIM905
    ]
)


class Word(NamedTuple):
    text: str
    place: Place


def split_options(words: Sequence[Word]) -> Iterator[tuple[str, Word]]:
    """Yield each option's long name with its value, or with itself if it takes none. Other words have no name."""
    rest = iter(words)
    for word in rest:
        text = word.text
        if text.startswith("--"):
            name, given, value = text.partition("=")
            name = _expand_abbreviation(name)
        elif text.startswith("-"):
            # Short flags can be bunched, and the first that takes a value ends the bunch: `-qUr base.txt`.
            at = next((at for at, letter in enumerate(text) if f"-{letter}" in _SHORT), len(text))
            if "U" in text[:at]:
                yield "--upgrade", word
            name, value = _SHORT.get(f"-{text[at : at + 1]}", text), text[at + 1 :].removeprefix("=")
            given = value
        else:
            yield "", word
            continue
        if name not in _WITH_VALUE:
            yield name, word
        else:
            yield name, Word(value, word.place) if given else next(rest, Word("", word.place))


def _expand_abbreviation(name: str) -> str:
    """Return an index option's full name. pip takes any unambiguous start, and `--extra-index` is often written."""
    if name in _WITH_VALUE or len(name) < len("--find"):
        return name
    return next((full for full in ROLES if full.startswith(name)), name)
