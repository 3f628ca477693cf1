"""The comments that tell how a recipe was made, from which lock, and whether it has been edited since."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass

from resolver.lock import Lock
from resolver.writers.image.options import ImageOptions

_CHECKSUM = re.compile(r"^# Checksum: (\w+)\n", re.MULTILINE)


@dataclass(frozen=True)
class Stamp:
    #: The path from the recipe's folder to the lock. None where the recipe was printed, and so has no known place.
    lock_file: str | None
    lock_digest: str
    #: None where the recipe was edited, or a later envresolve has options that this one lacks.
    options: ImageOptions | None
    #: The digest of the lists of packages that it copies, if it copies any.
    lists: str | None
    is_edited: bool


def add_stamp(
    header: list[str], body: str, lock: Lock, lock_file: str | None, options: ImageOptions, lists: Collection[str]
) -> str:
    """Return the whole recipe. `lists` holds the texts of the lists of packages that it copies."""
    usual = asdict(ImageOptions())
    chosen = {key: value for key, value in asdict(options).items() if value and value != usual[key]}
    chosen |= {"lists": digest_lists(lists)} if lists else {}
    facts = json.dumps({**({"lock": lock_file} if lock_file else {}), "digest": lock.digest, **chosen})
    # Apptainer fills in `{{ name }}` in comments too.
    opening = "\n".join([*header, "# Made from: " + re.sub(r"(?<=\{)\{", r"\\u007b", facts)]) + "\n"
    rest = "\n" + body
    return f"{opening}# Checksum: {_compute_checksum(opening + rest)}\n{rest}"


def parse_stamp(text: str) -> Stamp | None:
    """Return the recipe's stamp, or None if it has none that can be read, as the first release's recipes do not."""
    made, checksum = re.search(r"^# Made from: (\{.*)", text, re.MULTILINE), _CHECKSUM.search(text)
    try:
        facts = json.loads(made[1] if made else "")
        lock_file, digest, lists = facts.pop("lock", None), str(facts.pop("digest")), facts.pop("lists", None)
    except (ValueError, KeyError, RecursionError):
        return None
    is_whole = checksum and checksum[1] == _compute_checksum(_CHECKSUM.sub("", text, count=1))
    options = ImageOptions(**facts) if is_whole and facts.keys() <= asdict(ImageOptions()).keys() else None
    return Stamp(None if lock_file is None else str(lock_file), digest, options, lists, not is_whole)


def digest_lists(texts: Collection[str]) -> str:
    """Return a digest of what the lists install, whatever their comments, spaces and order."""
    words = {word for text in texts for word in re.sub(r"(?m)(^|\s)#.*", "", text).split()}
    return _compute_checksum(" ".join(sorted(words)))


def _compute_checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
