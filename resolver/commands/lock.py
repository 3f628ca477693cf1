"""`lock`: from a spec to a lock and its outputs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from resolver.findings import Finding, name_targets
from resolver.matrix.loading import Knowledge
from resolver.plan import locking, sharing
from resolver.plan.agreement import Split
from resolver.plan.changes import list_changes
from resolver.plan.locking import Outcome
from resolver.plan.settings import LockSettings
from resolver.plan.targets import TargetPlan, explain_plan, plan_target
from resolver.project import outputs
from resolver.project.earlier import match_earlier_locks
from resolver.project.renewal import renew_recipes
from resolver.project.workspace import Workspace
from resolver.selection import ByTarget, find_asked, map_targets
from resolver.spec.reader import read_specs


def lock(workspace: Workspace, known: Knowledge, settings: LockSettings, target: str | None = None) -> Outcome:
    """Bring the spec's lock and outputs up to date. Nothing is written if this raises a Failure.

    All targets are locked. The outcome is that of `target`, or of the first, and holds those of the rest.
    """
    # Read the spec and the earlier lock, and make sure that the outputs are ours to write.
    specs = read_specs(workspace.spec, known)
    asked = find_asked(specs, target)
    earlier = workspace.read_locks(settings.force)
    outputs.claim_outputs(specs, workspace, earlier, settings.force)
    settings = settings.with_indexes_of(earlier.values())

    # Fill in what each target leaves open, rank its builds, and keep its earlier lock if that is current.
    previous = match_earlier_locks(specs, earlier)
    plans = map_targets(specs, lambda spec: plan_target(spec, previous.get(spec.target_name), earlier, known, settings))
    if earlier:
        locking.refuse_unknown_upgrades(settings, [plan.request for plan in plans.values()], earlier)

    # Otherwise solve each for one build after another, and then for the versions that all can share.
    splits: Mapping[str, Split] = {}
    findings: list[Finding] = []
    if not all(plan.is_kept for plan in plans.values()) or (len(plans) > 1 and plans.keys() != earlier.keys()):
        from resolver.plan.together import solve_targets

        plans, splits, findings = solve_targets(plans, known, settings)
    findings += _explain_splits(plans, splits, known)

    # Say why each build was chosen, and write the files that changed. Someone may have made one during the solve.
    outputs.claim_outputs(specs, workspace, earlier, settings.force)
    outcomes = {name: _conclude(plan, workspace, known, settings) for name, plan in plans.items()}
    locks = {name: outcome.lock for name, outcome in outcomes.items()}
    findings[:0] = name_targets({name: outcome.findings for name, outcome in outcomes.items()})
    findings += outputs.warn_of_displaced_files(workspace, earlier, locks)
    renewal = renew_recipes(workspace, locks, earlier, known)
    findings += renewal.findings
    stale = outputs.list_stale_files(locks, earlier, workspace, settings.force) | renewal.files
    if not settings.dry_run:
        outputs.write_files(
            stale, [*outputs.list_obsolete(locks, earlier, workspace), *renewal.obsolete] if stale else []
        )
    return replace(
        outcomes[asked or next(iter(outcomes))],
        findings=tuple(findings),
        written=() if settings.dry_run else tuple(map(str, stale)),
        stale=tuple(map(str, stale)),
        targets={name: outcome for name, outcome in outcomes.items() if name},
        dropped_targets=tuple(name for name in earlier if name and name not in locks),
    )


def _explain_splits(plans: ByTarget[TargetPlan], splits: Mapping[str, Split], known: Knowledge) -> list[Finding]:
    versions = {
        name: sharing.list_shared_versions(plan.solution, plan.request.spec, known.matrix)
        for name, plan in plans.items()
        if name and plan.solution
    }
    return list(sharing.explain_splits(versions, splits, known.matrix.companions.names))


def _conclude(plan: TargetPlan, workspace: Workspace, known: Knowledge, settings: LockSettings) -> Outcome:
    assert plan.solution
    spec = plan.request.spec
    if plan.is_kept and plan.previous:
        new = replace(plan.previous, spec_file=workspace.spec.name, target_name=spec.target_name)
    else:
        new = locking.make_lock(spec, workspace, plan.solution, settings.addresses)
    why, findings = explain_plan(plan, plan.solution, known, settings)
    changes = list_changes(plan.previous, new) if plan.previous or settings.dry_run else ()
    python_origin = plan.request.python_origin(new.target.interpreter)
    return Outcome(new, why, python_origin, tuple(findings), changes, (), is_new=plan.previous is None)
