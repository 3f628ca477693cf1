"""`lock`: from a spec to a lock and its output."""

from __future__ import annotations

from dataclasses import replace

from resolver.compat import known_issues
from resolver.compat.choice import rank_builds
from resolver.compat.held_back import explain_held_back
from resolver.compat.reasons import explain_choice
from resolver.findings import join_words, note
from resolver.matrix.loading import Knowledge
from resolver.plan import locking
from resolver.plan.changes import list_changes
from resolver.plan.judging import judge_kept_lock, judge_solution
from resolver.plan.locking import Outcome
from resolver.plan.order import find_kept
from resolver.plan.settings import LockSettings
from resolver.project.host_defaults import fill_in_request, warn_about_host
from resolver.project.request import add_locked_build
from resolver.project.workspace import Workspace
from resolver.spec.reader import read_spec


def lock(workspace: Workspace, known: Knowledge, settings: LockSettings) -> Outcome:
    """Bring the spec's lock and output up to date. Nothing is written if this raises a Failure."""
    # Read the spec and the earlier lock, and make sure that the output is ours to write.
    spec = read_spec(workspace.spec, known)
    previous = workspace.read_lock(settings.force)
    owners = locking.claim_output(spec, workspace, previous, settings.force)

    # Fill in what the spec leaves open, from the earlier lock and then from this machine.
    recalled = add_locked_build(known, previous)
    request, matrix = fill_in_request(spec, recalled, previous), recalled.matrix
    if previous:
        locking.refuse_unknown_upgrades(settings, request, previous)
        settings = replace(settings, addresses=settings.addresses.with_fallback(previous.index, previous.torch_index))

    # Rank the builds of torch that the spec allows, and find the earlier lock's among them.
    ranked = list(rank_builds(request.build_request, matrix))
    kept = find_kept(ranked, request, previous, settings, matrix)

    # Keep the earlier lock if it is current and the rules still pass it. That needs no network.
    findings, deciders = None, tuple[str, ...]()
    if previous and kept and locking.is_current(previous, kept, request, settings):
        findings = judge_kept_lock(spec, matrix, previous, kept)
    if previous and kept and findings is not None:
        chosen, new = kept, replace(previous, spec_file=workspace.spec.name)
    else:
        # Otherwise solve for each build in turn and judge the solution, until one passes.
        from resolver.plan.solving import solve_request

        solved = solve_request(request, previous, known, settings, judge_solution)
        chosen, findings = solved.solution.option, list(solved.solution.findings)
        deciders = solved.solution.deciders
        new = locking.make_lock(spec, workspace, solved.solution, settings.addresses)
        # The indexes may have shown builds that the matrix lacks, so the search's own ranking is the one to explain.
        request, matrix, ranked = solved.request, solved.matrix, solved.ranked
        kept = find_kept(ranked, request, previous, settings, matrix)

    # Say why this build was chosen, and what the user should know about it.
    why = explain_choice(chosen, request.build_request, ranked)
    if deciders:
        why = f"{join_words(deciders)} decided torch, by ruling out the better builds; {why}"
    best = next(option for option in ranked if option.usable)
    if kept and kept is not best and chosen.build.torch == kept.build.torch:
        why = f"the existing lock has this release, and {why}"
        message = f"torch {chosen.build.torch} is kept from the existing lock"
        findings.append(note("kept", message, "`--upgrade` chooses afresh."))
    else:
        findings = [*explain_held_back(chosen, request.build_request, ranked, matrix, bool(deciders)), *findings]
    findings += [finding for finding in chosen.findings if finding.code != known_issues.RISK]
    findings += warn_about_host(request, chosen, known)
    findings += locking.warn_of_displaced_files(workspace, previous, new)

    # Write the files that changed.
    written = locking.write_files(new, previous, workspace, owners, settings.force)
    python_origin = request.python_origin(new.target.interpreter)
    return Outcome(new, why, python_origin, tuple(findings), list_changes(previous, new), tuple(map(str, written)))
