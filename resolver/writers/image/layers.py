"""Which packages go into torch's layer, which is large and should seldom be built again."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from resolver.lock import Lock


def select_torch_layer(lock: Lock) -> tuple[set[str], set[str]]:
    """Return the names of the layer's conda packages, and of its wheels."""
    if any("torch" in pin.provides for pin in lock.conda):
        root = next(pin.name for pin in lock.conda if "torch" in pin.provides)
        return _walk_dependencies(root, {pin.name: pin.dependencies for pin in lock.conda}), set()
    needs = {pin.name: pin.dependencies for pin in lock.packages}
    below = _walk_dependencies("torch", needs)
    wheels = {"torch"}
    for pin in (pin for pin in lock.packages if not pin.source):
        *_, abi, platform = pin.filename.removesuffix(".whl").split("-")
        # GPU libraries are wheels for a platform and any Python; Triton is a direct need. Small Python packages,
        # which move often, are left out.
        if pin.name in below and platform != "any" and (abi == "none" or pin.name in needs["torch"]):
            wheels.add(pin.name)
    conda = {pin.name: pin.dependencies for pin in lock.conda}
    return _walk_dependencies("python", conda) | _walk_dependencies("pip", conda), wheels


def _walk_dependencies(root: str, needs: Mapping[str, Collection[str]]) -> set[str]:
    found, waiting = set(), [root]
    while waiting:
        name = waiting.pop()
        if name in needs and name not in found:
            found.add(name)
            waiting += needs[name]
    return found
