"""Which earlier lock each of a spec's targets goes on from."""

from __future__ import annotations

from resolver.lock import Lock
from resolver.lock.file import Locks
from resolver.spec.reader import Specs


def match_earlier_locks(specs: Specs, earlier: Locks) -> dict[str | None, Lock]:
    """Return the earlier lock of each target that has one.

    That is the one of its name. Failing that, it is one for the same machine whose own name is gone, so a spec keeps
    its pins when it gets `targets`, or a target another name.
    """
    found = {name: earlier[name] for name in specs if name in earlier}
    spare = sorted((name for name in earlier if name not in specs), key=str)
    pairs = []
    for name in sorted(specs.keys() - found.keys(), key=str):
        for old in spare:
            changed = earlier[old].changed_keys(specs[name].to_json())
            if "gpu" not in changed and specs[name].platform in (None, earlier[old].target.platform):
                pairs.append((len(changed), name, old))
    for _, name, old in sorted(pairs, key=lambda pair: pair[0]):
        if name not in found and old in spare:
            found[name] = earlier[old]
            spare.remove(old)
    return found
