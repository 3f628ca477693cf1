"""Invented indexes through `lock`, judged by brute force. The worlds in tests/worlds/ are model-written."""

import json
import os
import random
import re
from functools import cache

import pytest
from conftest import ROOT
from packaging.requirements import Requirement

from resolver.solvers.pip import first_pass

WORLDS = sorted((ROOT / "tests" / "worlds").glob("*.json"))
COUNT = int(os.environ.get("ENVRESOLVE_TEST_WORLDS", "200"))
BATCH = 10
TORCHES = ["2.9.1", "2.9.0", "2.8.0"]

parse = cache(Requirement)


def publish(index, packages):
    for name, releases in packages.items():
        for version, requires in releases.items():
            index.add(name, version, *requires, sidecar="advertised")


def list_extras(packages, name, version):
    return {extra for line in packages[name][version] for extra in re.findall(r"extra == '(\w+)'", line)}


def list_needs(packages, name, version, extras):
    needs = map(parse, packages[name][version])
    return [need for need in needs if not need.marker or any(need.marker.evaluate({"extra": x}) for x in extras)]


def will_do(packages, roots, need, version):
    """A release meets a need if it is in range, and lacks no extra that a newer one in range has."""
    if not need.specifier.contains(version):
        return False
    limits = [need, *(root for root in map(parse, roots) if root.name == need.name)]
    lacking = need.extras - list_extras(packages, need.name, version)
    for other in packages[need.name] if lacking else ():
        is_allowed = all(limit.specifier.contains(other) for limit in limits)
        if int(other) > int(version) and is_allowed and lacking & list_extras(packages, need.name, other):
            return False
    return True


def list_solutions(packages, roots, only=None):
    """Yield every solution that holds nothing unneeded, by trying each release of each package that is reached."""

    def extend(pins, pending, followed):
        if not pending:
            yield pins
            return
        need, *rest = pending
        key = need.name, frozenset(need.extras)
        versions = [pins[need.name]] if need.name in pins else packages.get(need.name, ())
        for version in versions:
            if (only is None or only.get(need.name) == version) and will_do(packages, roots, need, version):
                more = [] if key in followed else list_needs(packages, need.name, version, need.extras)
                yield from extend({**pins, need.name: version}, [*rest, *more], followed | {key})

    return extend({}, list(map(parse, roots)), frozenset())


@pytest.mark.slow
@pytest.mark.parametrize("path", WORLDS, ids=lambda path: path.stem)
def test_a_world_is_answered_rightly(basic, lock, path):
    world = json.loads(path.read_text())
    publish(basic, world["packages"])
    result = lock(packages=world["root"])
    if not world["solvable"]:
        assert (result.code, result.codes) == (1, ["conflict"])
        assert len(result.finding("conflict").splitlines()) <= 10
        return
    pins = {name: version for name, version in result.pins.items() if name != "torch"}
    assert list(list_solutions(world["packages"], world["root"], only=pins)) == [pins]


def make_world(rng):
    names = "abcdef"[: rng.randint(2, 6)]

    def make_need(extras=0.2):
        extra = f"[{rng.choice(['x', 'y', 'x,y'])}]" if rng.random() < extras else ""
        low = rng.randint(1, 4)
        limit = rng.choice(["", "", f">={low}", f"<={low}", f"=={low}", f"!={low}", f">={low},<={low + 1}"])
        return f"{rng.choice(names)}{extra}{limit}"

    def make_release():
        needs = [make_need() for _ in range(rng.choice([0, 1, 1, 2, 2, 3]))]
        needs += [f"{make_need()}; extra == '{extra}'" for extra in "xy" if rng.random() < 0.5]
        if rng.random() < 0.25:
            needs.append(f"torch{rng.choice(['<', '==', '>='])}{rng.choice(TORCHES)}")
        return needs

    packages = {name: {str(v): make_release() for v in rng.sample(range(1, 6), rng.randint(2, 5))} for name in names}
    roots = [make_need(0.3) if rng.random() < 0.4 else rng.choice(names) for _ in range(rng.randint(1, 3))]
    return packages, roots


def check_world(index, lock, seed):
    rng = random.Random(seed)
    packages, roots = make_world(rng)
    torches = rng.choice([TORCHES, TORCHES[-1:]])
    index.pages.clear()
    publish(index, packages)
    for version in torches:
        index.add_torch(version, sidecar="advertised")
    torch = f">={torches[-1]},<={torches[0]}" if len(torches) > 1 else torches[0]
    result = lock("--out", str(seed), torch=torch, wheels="pypi", packages=roots)

    solutions = list(list_solutions({**packages, "torch": dict.fromkeys(torches, ())}, [*roots, "torch"]))
    if not solutions:
        assert (result.code, result.codes[0]) == (1, "conflict"), (seed, result.out)
        return
    assert result.code == 0, (seed, result.out)
    pins, named = result.pins, {parse(root).name for root in roots}
    assert pins in solutions, seed
    for other in solutions:
        if all(int(other[name]) >= int(pins[name]) for name in named):
            assert all(other[name] == pins[name] for name in named), (seed, "a named package could be newer", other)
            assert other["torch"] <= pins["torch"], (seed, "torch could be newer", other)
    for name in named:
        limits = [root.specifier for root in map(parse, roots) if root.name == name]
        newest = max(version for version in packages[name] if all(version in limit for limit in limits))
        if pins[name] != newest:
            assert f"{name} {pins[name]} is locked" in result.finding("older-package"), seed


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(COUNT // BATCH))
def test_small_worlds_agree_with_brute_force(index, lock, monkeypatch, batch):
    """The worlds have cycles, extras and limits on torch. In every other batch PubGrub gets no help."""
    if batch % 2:
        monkeypatch.setattr(first_pass, "_ROUNDS", 0)
    if batch % 9:
        # Most of the time would go to prefetching torch's usual libraries, which these indexes lack.
        monkeypatch.setattr("resolver.index.client.CONNECTIONS", 0)
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        check_world(index, lock, seed)
