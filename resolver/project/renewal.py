"""The recipes that were made from a lock: finding them, telling whether they are stale, and writing them again."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from resolver.files import read_if_text
from resolver.findings import Failure, Finding, Refusal, error, warning
from resolver.lock import Lock
from resolver.lock.file import Locks
from resolver.lock.groups import select_groups
from resolver.matrix.loading import Knowledge
from resolver.project.workspace import Workspace
from resolver.writers.header import parse_groups, parse_owner, parse_target_name, render_header
from resolver.writers.image.stamp import Stamp, digest_lists, parse_stamp

_USUAL_NAME = re.compile(r"(docker|container)file(?!.*(ignore|\.(bak|old|orig|rej|swp)|~)$)|\.def$", re.IGNORECASE)
_PROBE_ENTRIES = ("__main__.py", "brief.json", "resolver/probe/probe.py")
_INDEX_HEADER = "# Recipes of images that `envresolve lock` keeps up to date. Commit this file beside the lock.\n"
_BY_HAND = "Write it again with `envresolve dockerfile` or `envresolve export`, and repeat any edits; or delete it."


@dataclass(frozen=True)
class StoredRecipe:
    path: Path
    text: str
    stamp: Stamp | None

    @property
    def is_renewable(self) -> bool:
        return bool(self.stamp and self.stamp.options and self.stamp.lock_file)


@dataclass
class Renewal:
    files: dict[Path, str] = field(default_factory=dict)
    obsolete: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def make_index(lock_file: Path, recipe: Path) -> dict[Path, str]:
    """Return the list by which `lock` finds a recipe that has an unusual name, or is not beside the lock."""
    name = quote(Path(os.path.relpath(recipe, lock_file.parent)).as_posix(), errors="surrogateescape")
    if "/" not in name and _USUAL_NAME.search(name):
        return {}
    names = sorted({name, *_read_index(lock_file)})
    return {_locate_index(lock_file): _INDEX_HEADER + "".join(f"{each}\n" for each in names)}


def check_recipes(workspace: Workspace, locks: Locks) -> None:
    """Raise Refusal if a recipe is not its lock's."""
    findings = []
    for recipe in _find_stale(workspace, locks, {}):
        hint = f"Run `envresolve lock {workspace.spec}`." if recipe.is_renewable else _BY_HAND
        findings.append(error("stale-image", "it does not build what is locked", hint).at(str(recipe.path)))
    if findings:
        raise Refusal(*findings)


def renew_recipes(workspace: Workspace, locks: Locks, earlier: Locks, known: Knowledge) -> Renewal:
    """Return the files that bring each stale recipe up to date, and a warning for each that must stay as it is."""
    renewal = Renewal()
    for recipe in _find_stale(workspace, locks, earlier):
        try:
            _renew(recipe, workspace, locks, known, renewal)
        except Failure as failure:
            message = f"it is out of date, and is left as it is: {failure.findings[0].message}"
            renewal.findings.append(warning("stale-image", message, _BY_HAND).at(str(recipe.path)))
    return renewal


def _renew(stored: StoredRecipe, workspace: Workspace, locks: Locks, known: Knowledge, renewal: Renewal) -> None:
    from dataclasses import replace

    from resolver.matrix.images import Reference
    from resolver.project import recipes

    lock, options = _select_lock(stored, locks), stored.stamp.options if stored.stamp else None
    if lock is None:
        raise Refusal(error("stale-image", "the lock no longer has its target or its groups"))
    if options is None or not stored.is_renewable:
        raise Refusal(error("stale-image", "it was edited, printed, or written by another release of envresolve"))

    def pin(image: Reference, platform: str) -> Reference:
        if str(image) not in options.digests:
            raise Refusal(error("stale-image", f"it now needs {image}, whose digest only `--pin` asks for"))
        return replace(image, digest=options.digests[str(image)])

    place = recipes.Place(stored.path, workspace.lock, workspace.spec.parent)
    recipe = recipes.make_recipe(lock, known, options, place, pin if options.digests else None)
    recipes.claim_folder(recipe, force=False)
    files = {stored.path: recipe.text, **recipe.files}
    renewal.files |= {path: text for path, text in files.items() if read_if_text(path) != text}
    renewal.obsolete += recipes.list_obsolete_files(recipe)
    renewal.findings += [each.at(str(stored.path)) for each in recipe.plan.findings if each.severity == "warning"]


def _find_stale(workspace: Workspace, locks: Locks, earlier: Locks) -> Iterator[StoredRecipe]:
    folder = workspace.folder
    usual = sorted(name for name in (os.listdir(folder) if folder.is_dir() else ()) if _USUAL_NAME.search(name))  # noqa: PTH208
    listed = (unquote(name, errors="surrogateescape") for name in _read_index(workspace.lock))
    for path in dict.fromkeys(Path(os.path.normpath(folder / name)) for name in (*usual, *listed)):
        is_alias = path.is_symlink() and path.resolve().parent == path.parent.resolve()
        text = (read_if_text(path) if path.is_file() and not is_alias else None) or ""
        recipe = StoredRecipe(path, text, parse_stamp(text))
        is_ours = any(_is_made_from(recipe, workspace, each) for each in (locks, earlier))
        if is_ours and not _is_current(recipe, _select_lock(recipe, locks)):
            yield recipe


def _is_made_from(recipe: StoredRecipe, workspace: Workspace, locks: Locks) -> bool:
    stamp = recipe.stamp
    if stamp and stamp.lock_file:
        named = os.path.realpath(recipe.path.parent / stamp.lock_file)
        if named == os.path.realpath(workspace.lock):
            return True
        if Path(named).exists():
            return False
        # The recipe was moved, or the spec renamed.
        if (lock := _select_lock(recipe, locks)) and lock.digest == stamp.lock_digest:
            return True
    return "\n# Build with: " in recipe.text and any(parse_owner(recipe.text) == lock.owner for lock in locks.values())


def _select_lock(recipe: StoredRecipe, locks: Locks) -> Lock | None:
    lock, groups = locks.get(parse_target_name(recipe.text)), parse_groups(recipe.text)
    return select_groups(lock, groups) if lock and lock.groups.keys() >= set(groups) else None


def _is_current(recipe: StoredRecipe, lock: Lock | None) -> bool:
    """Return whether it was made from this lock, and still installs the lock's files. Other edits are its owner's."""
    if lock is None or (recipe.stamp and recipe.stamp.lock_digest != lock.digest):
        return False
    lists = []
    for folder, name in re.findall(r'^COPY .*\b(envresolve-image[\w-]*)/([\w.-]+)"?[ ,]', recipe.text, re.MULTILINE):
        path = recipe.path.parent / folder / name
        if path.is_file():
            lists.append(read_if_text(path) or "")
        elif not all((path / entry).is_file() for entry in _PROBE_ENTRIES):
            return False
    if recipe.stamp and recipe.stamp.lists not in (None, digest_lists(lists)):
        return False
    text = "".join([recipe.text, *lists])
    # A recipe with no stamp shows its lock only by what it installs.
    told = [] if recipe.stamp else [*render_header(lock)[1:], *(lock.spec.get("system") or ())]
    told += [pin.source.commit for pin in lock.packages if pin.source and pin.source.commit]
    hashes = {*(pin.sha256 for pin in lock.packages if pin.sha256), *(pin.sha256 for pin in lock.conda)}
    return set(re.findall(r"(?:--hash=sha256:|\S#)([0-9a-f]{64})", text)) == hashes and all(
        each in text for each in told
    )


def _locate_index(lock_file: Path) -> Path:
    return lock_file.with_suffix(".images")


def _read_index(lock_file: Path) -> list[str]:
    lines = (read_if_text(_locate_index(lock_file)) or "").split("\n")
    return [line.strip() for line in lines if line.strip() and not line.startswith("#") and "%00" not in line]
