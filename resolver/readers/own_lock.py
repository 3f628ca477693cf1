"""envresolve's own lock."""

from __future__ import annotations

from resolver.findings import Place
from resolver.lock import Lock
from resolver.readers import matchspec, pep508
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile, DeclaredRequirement, InstallStep


def read(file: str, text: str, lock: Lock) -> DeclaredFile:
    """Return one of the locks in a file."""
    lines: dict[str, int] = {}
    start = max(text.find(f'\n    "{lock.target_name}": {{'), 0) if lock.target_name else 0
    for number, line in enumerate(text[start:].split("\n"), text.count("\n", 0, start) + 1):
        lines.setdefault(line.strip().rstrip(","), number)

    def place(url: str) -> Place:
        return Place(file, lines.get(f'"url": "{url}"', 1))

    conda = [matchspec.parse_file_address(pin.url, place(pin.url)) for pin in lock.conda]
    pip = [
        pep508.apply_location(DeclaredRequirement(pin.name, f"{pin.name}=={pin.version}", place(pin.url)), pin.url)
        for pin in lock.packages
    ]
    steps = (
        InstallStep(tuple(filter(None, conda)), conda=True, solved=True),
        InstallStep(tuple(pip), solved=True, no_deps=True),
    )
    python = lock.target.interpreter
    environment = DeclaredEnvironment(steps, python=f"=={python.major}.{python.minor}.*", platform=lock.target.platform)
    return DeclaredFile((environment,), name=lock.spec.get("name"))
