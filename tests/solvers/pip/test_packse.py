"""The solver against the scenarios of astral-sh/packse, which state what uv does."""

import re
import tomllib

import pytest
from conftest import ROOT

pytestmark = pytest.mark.slow

FOLDER = ROOT.parent / "shared" / "data" / "packse" / "scenarios"
SCENARIOS = sorted(path.relative_to(FOLDER).with_suffix("").as_posix() for path in FOLDER.rglob("*.toml"))

IN_RANGE = "as in PEP 440 and pip, a pre-release is taken where no final release is in range"
NAMED = "a pre-release that a package names counts, as in pip; uv heeds only the user's own requirements"
DIFFERENCES = {
    "prereleases/package-only-prereleases-in-range": IN_RANGE,
    "prereleases/transitive-package-only-prereleases-in-range": IN_RANGE,
    "prereleases/transitive-prerelease-and-stable-dependency": NAMED,
    "prereleases/transitive-prerelease-and-stable-dependency-many-versions": NAMED,
    "prereleases/transitive-prerelease-and-stable-dependency-many-versions-holes": NAMED,
    "wheels/no-wheels-no-build": "no setting forbids sources; the summary names each one",
}
# The package of which no release will do, where that is not `a`.
BLAMED = {
    "backtracking/backtrack-to-missing-package": "c",
    "does_not_exist/transitive-requires-package-does-not-exist": "b",
    "excluded/dependency-excludes-non-contiguous-range-of-compatible-versions": "b",
    "excluded/dependency-excludes-range-of-compatible-versions": "b",
    "excluded/excluded-only-compatible-version": "b",
    "extras/extra-incompatible-with-extra": "b",
    "extras/extra-incompatible-with-root": "b",
    "incompatible_versions/transitive-incompatible-versions": "b",
    "incompatible_versions/transitive-incompatible-with-root-version": "b",
    "incompatible_versions/transitive-incompatible-with-transitive": "c",
    "local/local-transitive-conflicting": "b",
    "local/local-transitive-greater-than": "b",
    "local/local-transitive-less-than": "b",
    "yanked/transitive-package-only-yanked": "b",
    "yanked/transitive-package-only-yanked-in-range": "b",
    "yanked/transitive-yanked-and-unyanked-dependency": "c",
}


def publish(index, packages):
    for name, package in packages.items():
        for version, release in package.get("versions", {}).items():
            extras = release.get("extras", {})
            requires = [
                *release.get("requires", ()),
                *(f"{line}; extra == '{key}'" for key in extras for line in extras[key]),
            ]
            facts = {"requires_python": release.get("requires_python"), "yanked": "" if release.get("yanked") else None}
            for tag in (release.get("wheel_tags") or ["py3-none-any"]) if release.get("wheel", True) else ():
                index.add(name, version, *requires, tag=tag, **facts)
            if release.get("sdist", True):
                index.add_source(name, version, *requires, **facts)


@pytest.mark.skipif(not SCENARIOS, reason="packse's scenarios are not in ../shared/data")
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=[pytest.mark.xfail(reason=DIFFERENCES[name], strict=True)] if name in DIFFERENCES else []
        )
        for name in SCENARIOS or ["none"]
    ],
)
def test_scenario(index, lock, name):
    scenario = tomllib.loads((FOLDER / f"{name}.toml").read_text())
    options, expected = scenario.get("resolver_options", {}), scenario["expected"]
    packages = scenario.get("packages", {})
    index.add_torch("2.8.0+cu128", tag="py3-none-any")
    publish(index, packages)
    result = lock(
        python=options.get("python") or scenario.get("environment", {}).get("python", "3.12"),
        packages=scenario["root"]["requires"],
        # Naming a pre-release is how a spec opts in to them.
        constraints=[f"{each}>=0.dev0" for each in packages if options.get("prereleases")],
    )
    if expected["satisfiable"]:
        found = {key: version for key, version in result.pins.items() if key != "torch"}
        assert found == expected["packages"] if "packages" in expected else found
    else:
        assert result.code == 1, result.out
        blamed = re.search(r"no release of (\S+) can be locked", result.json["findings"][0]["message"])
        assert blamed, result.out
        assert blamed[1] == BLAMED.get(name, "a"), result.out
