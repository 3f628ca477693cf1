"""What no one row shows to be wrong: names that lead nowhere, and values that a later rule would fail on."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.matrix.schema.compat_matrix import MatrixFile
from resolver.matrix.schema.gpus import GpuFile, GpuNamesRow
from resolver.versions import Capability


def find_broken_references(matrix: MatrixFile, gpus: GpuFile) -> Iterator[str]:
    capabilities = {Capability.parse(each) for row in matrix["generations"] for each in row["capabilities"]}
    for card in gpus["cards"]:
        if Capability.parse(card["capability"]) not in capabilities:
            yield f"cards: capability {card['capability']} is in no row of `generations`"
    rows: list[GpuNamesRow] = [*gpus["cards"], *gpus["amd_cards"], *gpus["intel_cards"]]
    meant = [name for row in rows for name in row.get("aliases", {}).values()]
    meant += [kind["gpu"] for cloud in gpus["instances"] for kind in cloud["types"] if "gpu" in kind]
    for name in sorted(set(meant).difference(*(row["names"] for row in rows))):
        yield f"`{name}` is named by an alias or an instance, and is no card"
    for issue in matrix["issues"]:
        for capability in issue["when"].get("capabilities", ()):
            if Capability.parse(capability) not in capabilities:
                yield f"issues: {issue['id']} names capability {capability}, which is in no row of `generations`"
        if issue["effect"] == "constrain" and not (issue.get("constraints") or issue.get("one_of")):
            yield f"issues: {issue['id']} constrains, and has neither `constraints` nor `one_of`"
