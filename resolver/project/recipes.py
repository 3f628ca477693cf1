"""An image's recipe on disk: a Dockerfile with its folder of files, or an Apptainer definition."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from resolver.files import read_if_text
from resolver.findings import Finding, InvalidInput, error, warning
from resolver.lock import Lock
from resolver.matrix.images import Reference, load_image_data
from resolver.matrix.loading import Knowledge
from resolver.writers.header import is_image_list, render_header
from resolver.writers.image import apptainer, dockerfile
from resolver.writers.image.instructions import Run
from resolver.writers.image.options import ImageOptions
from resolver.writers.image.plan import ImagePlan, Pinner, plan_image
from resolver.writers.image.stamp import add_stamp
from resolver.writers.shells import Shell


@dataclass(frozen=True)
class Place:
    """Where a recipe goes. With no `file` it is printed."""

    file: Path | None
    lock: Path
    #: The spec's folder.
    home: Path


@dataclass(frozen=True)
class Recipe:
    plan: ImagePlan
    text: str
    #: The folder that a Dockerfile copies the lock's files and the probe from, and the text of each.
    folder: Path | None
    files: Mapping[Path, str]
    #: The folder that the build must be given, if it needs one.
    context: Path | None
    #: The commands that verify the image and run it, in which it stands as IMAGE.
    verify: str
    run: str


def make_recipe(lock: Lock, known: Knowledge, options: ImageOptions, place: Place, pin: Pinner | None) -> Recipe:
    """Return the recipe. With no `pin`, the images' names stay as they are."""
    digests: dict[str, str] = {}

    def pin_and_record(image: Reference, platform: str) -> Reference:
        pinned = pin(image, platform) if pin else image
        if pin and pinned.digest:
            digests[str(image)] = pinned.digest
        return pinned

    plan = plan_image(lock, known, options, pin_and_record)
    context, folder = (place.home if plan.needs_sources else None), None
    if options.format == "apptainer":
        body, verify, run = (
            apptainer.render(plan),
            apptainer.format_verify_command(plan),
            apptainer.format_run_command(plan),
        )
        build = apptainer.format_build_command(plan, "<this file>") + (", in the spec's folder" if context else "")
    else:
        # A build can copy only from its context.
        if (
            place.file
            and not options.standalone
            and not _find_path(place.file, context or place.file.parent).startswith("../")
        ):
            context, folder = context or place.file.parent, locate_folder(place.file)
        body = dockerfile.render(plan, _find_path(folder, context) if folder and context else None)
        verify, run = dockerfile.format_verify_command(plan), dockerfile.format_run_command(plan)
        given = "<the spec's folder>" if plan.needs_sources else "<its folder>"
        build = _format_docker_build("<this file>", given if context else None)
    header = [*render_header(lock), f"# Build with: {build}", f"# Verify with: {verify}", f"# Run with: {run}"]
    lock_file = _find_path(place.lock, place.file.parent) if place.file else None
    runs = (each for stage in (plan.devel, plan.final) if stage for each in stage.instructions if isinstance(each, Run))
    files = {folder / name: content for each in runs for name, content in each.files.items()} if folder else {}
    lists = [content for path, content in files.items() if path.parent == folder]
    text = add_stamp(header, body, lock, lock_file, replace(options, digests=digests), lists)
    return Recipe(plan, text, folder, files, context, verify, run)


def format_build_command(recipe: Recipe, file: Path) -> str:
    """Return the command that builds the written recipe, for this machine's shell."""
    shell, context = Shell.of_host(), recipe.context
    if recipe.plan.options.format == "apptainer":
        build = apptainer.format_build_command(recipe.plan, shell.quote(_find_path(file, context or Path())))
        return shell.chain([shell.format_cd(context), build]) if context and not context.samefile(".") else build
    if context is None and shell is Shell.POWERSHELL:
        # PowerShell has no `<`.
        context = file.parent
    return _format_docker_build(shell.quote(file), shell.quote(context) if context else None)


def locate_folder(file: Path) -> Path:
    """Return the folder of a Dockerfile's files. Its name is not one that a .dockerignore commonly lists."""
    if match := re.fullmatch(r"Dockerfile(?:\.([A-Za-z0-9_-]+))?", file.name):
        return file.with_name("-".join(filter(None, ["envresolve-image", match[1]])))
    # No two names may share a folder.
    plain, mark = re.sub(r"[^A-Za-z0-9_]+", "-", file.name).strip("-"), zlib.crc32(os.fsencode(file.name))
    return file.with_name(f"envresolve-image-{plain}-{mark:08x}")


def claim_folder(recipe: Recipe, force: bool) -> None:
    """Raise InvalidInput if the recipe's files would replace someone else's."""
    lists = [path for path in recipe.files if path.suffix == ".txt"]
    # The probe's files have no header, and are ours where a list beside them is.
    for path in lists if any(map(_is_list, lists)) or list_obsolete_files(recipe) else recipe.files:
        if path.exists() and not _is_list(path) and not force:
            message = "it was not generated by envresolve, so it is left alone"
            hint = "Move it, or give `--standalone`. `--force` replaces it."
            raise InvalidInput(error("not-ours", message, hint).at(str(path)))


def list_obsolete_files(recipe: Recipe) -> list[Path]:
    """Return the lists of packages that an earlier recipe left in the folder."""
    found = recipe.folder.glob("*.txt") if recipe.folder else ()
    return [path for path in found if path not in recipe.files and _is_list(path)]


def make_dockerignore(recipe: Recipe, file: Path) -> dict[Path, str]:
    """Return a .dockerignore for a context that has none."""
    context, data = recipe.context, load_image_data()["dockerignore"]
    if recipe.plan.options.format != "dockerfile" or context is None or _find_dockerignore(context, file):
        return {}
    # A build from a folder may ask git for its version.
    has_folders = any(pin.is_relative and pin.source for pin in recipe.plan.lock.packages)
    patterns = [*data["always"], *(() if has_folders else data["unless_built"])]
    return {context / ".dockerignore": "\n".join(["# What a build of the image is not given.", *patterns]) + "\n"}


def warn_of_ignored_files(recipe: Recipe, file: Path) -> Iterator[Finding]:
    """Warn where the context's .dockerignore hides what the Dockerfile copies."""
    from pathspec import GitIgnoreSpec

    context = recipe.context
    if recipe.plan.options.format != "dockerfile" or not (context and (found := _find_dockerignore(context, file))):
        return
    # Its patterns are git's, except that each starts at the top.
    lines = (
        re.fullmatch(r"\s*(!?)(?:\./|/)?([^#!\s].*?)/?\s*", line) for line in (read_if_text(found) or "").split("\n")
    )
    rules = GitIgnoreSpec.from_lines(f"{line[1]}/{line[2]}" for line in lines if line and not line[2].endswith("\\"))
    needed = [*(_find_path(path, context) for path in recipe.files), *(set(recipe.plan.options.copy) - {"."})]
    if hidden := next(filter(rules.match_file, needed), None):
        whole = (
            hidden if hidden in recipe.plan.options.copy or not recipe.folder else _find_path(recipe.folder, context)
        )
        finding = warning(
            "ignored-file", f"it hides {hidden}, which the Dockerfile copies", f"Add the line `!{whole}`."
        )
        yield finding.at(str(found))


def _find_dockerignore(context: Path, file: Path) -> Path | None:
    paths = (file.with_name(f"{file.name}.dockerignore"), context / ".containerignore", context / ".dockerignore")
    return next(filter(os.path.lexists, paths), None)


def _is_list(path: Path) -> bool:
    return is_image_list(read_if_text(path) or "")


def _format_docker_build(file: str, context: str | None) -> str:
    """Both arguments are quoted already."""
    return f"docker build -t IMAGE -f {file} {context}" if context else f"docker build -t IMAGE - < {file}"


def _find_path(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path.parent.resolve() / path.name, start.resolve())).as_posix()
