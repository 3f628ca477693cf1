"""`envresolve matrix`."""

from __future__ import annotations

import argparse
from typing import Any

from resolver.build import Build
from resolver.cli.arguments import add_index_flags, add_spec_flags, read_spec_flags
from resolver.cli.console import Console
from resolver.findings import BadValue, InvalidInput, error
from resolver.matrix.loading import Knowledge, load_knowledge
from resolver.matrix.rows import compress_pythons
from resolver.spec.keys import KEYS
from resolver.spec.torch_value import is_link
from resolver.target import Platform

_SPEC_KEYS = ("gpu", "driver", "torch", "platform", "python", "glibc", "cuda", "wheels", "allow")
_OTHER_FLAGS = ("all", "html", "issues", "gpus", "index_url", "torch_index_url")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["update"], help="read new releases into the user's data folder")
    add_spec_flags(parser, _SPEC_KEYS)
    parser.add_argument("--all", action="store_true", help="with --gpu, show the older releases too")
    parser.add_argument(
        "--html", nargs="?", const="-", metavar="FILE", help="write the grid as a page; to stdout by default"
    )
    add_index_flags(parser)
    parser.add_argument("--issues", action="store_true", help="list the known issues instead")
    parser.add_argument("--gpus", action="store_true", help="list the GPU catalogue instead")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"builds": []}
    _refuse_misuse(args)
    if args.action:
        return _update(args, console)
    known = load_knowledge()
    if any(map(is_link, read_spec_flags(args).get("torch", ()))):
        hint = "`envresolve lock` judges a wheel that a spec gives."
        raise InvalidInput(error("bad-value", "--torch: the matrix has releases, and no wheel by URL or path", hint))
    if args.html or args.gpu:
        from resolver.cli.grid import show_grid, write_page

        (write_page if args.html else show_grid)(args, console, known)
        return 0
    matrix = known.matrix
    builds = _select_builds(args, known)
    gpus = known.catalogue.cards.values()
    if console.as_json:
        cards = [{**gpu.to_json(), "platform": gpu.platform} for gpu in gpus]
        everything = {
            "date": matrix.date,
            "builds": [build.to_json() for build in builds],
            "issues": matrix.issues,
            "gpus": cards,
        }
        console.report([], everything)
    elif args.issues:
        rows = (
            (issue["id"], issue["effect"], _format_conditions(issue["when"]), issue["symptom"])
            for issue in matrix.issues
        )
        console.print_table(("Id", "Effect", "When", "Symptom"), rows)
    elif args.gpus:
        console.print_table(
            ("GPU", "Capability", "Only on"),
            ((gpu.name, str(gpu.capability or gpu.gfx or gpu.accelerator), gpu.platform or "") for gpu in gpus),
        )
    else:
        console.print_table(
            ("Build", "Platform", "Source", "Python", "Driver", "cuDNN", "Kernels", "Evidence"),
            map(_format_row, builds),
        )
        console.say(
            f"{len(builds)} builds in the matrix of {matrix.date}. --torch, --cuda and --platform narrow the list; "
            "--gpu shows what fits."
        )
    return 0


def _refuse_misuse(args: argparse.Namespace) -> None:
    if args.action:
        form, taken = "`matrix update`", {"wheels", "index_url", "torch_index_url"}
    elif args.html:
        form, taken = "--html without --gpu", {"html", "gpu"}
        if args.gpu:
            form, taken = "--html", {"html", "gpu", "driver", "platform"}
    elif args.gpu:
        form, taken = "--gpu", {*_SPEC_KEYS, "all"}
    else:
        form, taken = "`matrix` without --gpu", {"torch", "platform", "cuda", "issues", "gpus"}
    given = {name for name in (*_SPEC_KEYS, *_OTHER_FLAGS) if getattr(args, name)}
    if extra := sorted(given - taken):
        problem = f"{form} takes no --{extra[0].replace('_', '-')}"
    elif args.action and args.wheels not in (None, "auto", "pypi"):
        problem = "`matrix update` takes --wheels auto or pypi"
    elif args.html == "-" and args.json:
        problem = "--json needs a file for --html"
    else:
        return
    raise InvalidInput(error("usage", problem, "See `envresolve matrix --help`."))


def _update(args: argparse.Namespace, console: Console) -> int:
    from resolver.commands.matrix.update import update_user
    from resolver.discovery.wheel_reader import WheelReader
    from resolver.index.client import IndexClient
    from resolver.net.cache import Cache
    from resolver.net.settings import Addresses

    cache, addresses = Cache.locate(args.cache_dir), Addresses.find(args.index_url, args.torch_index_url)
    with console.show_progress("Looking for new releases") as progress:
        client = IndexClient(addresses, cache, progress=progress)
        try:
            survey = update_user(WheelReader(client, cache), with_index=args.wheels != "pypi")
        finally:
            client.close()
    written = [str(survey.path)] if survey.was_stale else []
    console.report(survey.findings, {**survey.difference.to_json(), "date": survey.date, "written": written})
    done = f"Wrote {survey.path}: the matrix is now of {survey.date}." if written else None
    console.say(*survey.difference.format_lines(), done or f"Nothing is new since the matrix of {survey.date}.")
    return 0


def _select_builds(args: argparse.Namespace, known: Knowledge) -> list[Build]:
    given: dict[str, Any] = {}
    for key, (text,) in read_spec_flags(args).items():
        try:
            given[key] = KEYS[key].parse(text, known)
        except BadValue as fault:
            raise InvalidInput(error(fault.finding.code, f"--{key}: {fault}", fault.finding.hint)) from fault
    releases, variant, _ = given.get("torch", (None, None, None))
    everything = []
    for platform in [given["platform"]] if "platform" in given else Platform:
        everything += [*known.matrix.list_builds(platform), *known.matrix.conda.list_builds(platform)]
    builds = [
        build
        for build in everything
        if (releases is None or releases.contains(build.torch))
        and variant in (None, build.variant)
        and given.get("cuda") in (None, build.cuda)
    ]
    return sorted(builds, key=lambda build: build.torch)


def _format_row(build: Build) -> tuple[str, ...]:
    kernels = "unknown" if build.archs is None else " ".join(build.archs).replace("sm_", "").replace("compute_", "PTX:")
    cudnn = build.cudnn or ("unknown" if build.cuda else "")
    driver = str(build.min_driver or "")
    return (
        str(build),
        build.platform,
        build.source,
        compress_pythons(build.pythons),
        driver,
        cudnn,
        kernels,
        build.evidence,
    )


def _format_conditions(when: Any) -> str:
    return "; ".join(f"{key} {' '.join(value) if isinstance(value, list) else value}" for key, value in when.items())
