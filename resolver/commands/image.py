"""`dockerfile` and `export --format apptainer`: the recipe of an image, from the lock."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from resolver.files import read_if_text, write_all
from resolver.findings import Finding, InvalidInput, Refusal, error, warning
from resolver.lock import Lock
from resolver.matrix.images import Reference
from resolver.matrix.loading import Knowledge
from resolver.project import recipes
from resolver.project.locked import OpenLock, claim_derived
from resolver.project.recipes import Place, Recipe
from resolver.project.renewal import make_index
from resolver.writers.image.options import ImageOptions
from resolver.writers.image.stamp import parse_stamp


def make_recipe(locked: OpenLock, known: Knowledge, options: ImageOptions, to: Path | None, pin: bool) -> Recipe:
    """Return the recipe, with this machine's conda mirrors. The options' `copy` holds paths as the user typed them."""
    home = locked.named.parent
    copied = list(dict.fromkeys(_locate_in_context(Path(path), home) for path in options.copy))
    options = replace(options, copy=copied, mirrors=_find_mirrors(locked.lock, known))
    return recipes.make_recipe(locked.lock, known, options, Place(to, locked.path, home), _pin_image if pin else None)


def write_recipe(recipe: Recipe, locked: OpenLock, to: Path, force: bool) -> tuple[list[Path], Iterable[Finding]]:
    """Write the recipe and what goes with it, all or none. Return what a person should know was written."""
    claim_derived(locked, to, force)
    recipes.claim_folder(recipe, force)
    findings, stamp = [], parse_stamp(read_if_text(to) or "")
    if stamp and stamp.is_edited:
        findings.append(warning("edited-output", "it had been edited, and is written anew").at(str(to)))
    beside = {**recipes.make_dockerignore(recipe, to), **make_index(locked.path, to)}
    write_all({path: text.encode() for path, text in {to: recipe.text, **recipe.files, **beside}.items()})
    for path in recipes.list_obsolete_files(recipe):
        path.unlink()
    return [to, *filter(None, [recipe.folder]), *beside], [*findings, *recipes.warn_of_ignored_files(recipe, to)]


def _locate_in_context(path: Path, home: Path) -> str:
    if not path.exists():
        raise InvalidInput(error("unreadable", "`--copy` names it, and there is no such file").at(str(path)))
    if not path.resolve().is_relative_to(home.resolve()):
        message = f"{path} is outside the spec's folder, which is all that a build sees"
        raise Refusal(error("outside-context", message, "Move it below the spec."))
    inside = Path(os.path.relpath(path.parent.resolve() / path.name, home.resolve())).as_posix()
    if re.search(r"""[$*?\[\\"']""", inside) or not inside.isprintable():
        message = f"a builder would take {inside!r} for a pattern or a variable"
        raise InvalidInput(error("bad-value", message, "Rename it, or give `--copy` the folder that holds it."))
    return inside


def _find_mirrors(lock: Lock, known: Knowledge) -> dict[str, str]:
    if not lock.conda:
        return {}
    from resolver.solvers.conda.channels import locate_lock_channels

    channels = locate_lock_channels(lock, known).values()
    return {channel.home: channel.mirror for channel in channels if channel.mirror != channel.home}


def _pin_image(reference: Reference, platform: str) -> Reference:
    from resolver.index.registry import pin_digest
    from resolver.net.settings import Addresses

    return pin_digest(reference, platform, Addresses.find().certificates)
