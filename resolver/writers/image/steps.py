"""The instructions that set an image up around its packages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from resolver.compat.surroundings import list_system_needs
from resolver.lock import Lock
from resolver.matrix.hardware import Hardware
from resolver.matrix.images import Image, load_image_data
from resolver.versions import Cuda, Driver, Python
from resolver.writers.image.base import has_python
from resolver.writers.image.instructions import (
    ACTIVATED,
    FILES,
    PREFIX,
    VERIFY,
    Run,
    Variables,
    format_command,
    format_writing,
)
from resolver.writers.image.probe import render_files

_COMPILERS = {"apt": ("gcc", "g++", "libc6-dev"), "rpm": ("gcc", "gcc-c++", "shadow-utils")}
_SSH = {"apt": "openssh-client", "rpm": "openssh-clients"}


def install_system_packages(image: Image, names: Sequence[str], ppa: str | None = None) -> Run:
    if image.packages == "rpm":
        manager = "manager=$(command -v dnf || command -v microdnf || command -v yum)"
        return Run((manager, f'"$manager" {format_command("install", "-y", *names)}', '"$manager" clean all'))
    install = "DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends"
    source = (
        [f"{install} software-properties-common gpg-agent", format_command("add-apt-repository", "-y", ppa)]
        if ppa
        else []
    )
    return Run(("apt-get update", *source, f"{install} {format_command(*names)}", "rm -rf /var/lib/apt/lists/*"))


def list_git_packages(image: Image, lock: Lock) -> list[str]:
    """Return what pip needs to fetch the lock's repositories."""
    schemes = {pin.url.partition(":")[0] for pin in lock.packages if pin.url.startswith("git+")}
    tools = ["git"] if schemes else []
    if "git+ssh" in schemes:
        tools.append(_SSH[image.packages or "apt"])
    return tools


def list_system_libraries(image: Image, lock: Lock) -> list[str]:
    """Return what the lock's wheels need of the system, beyond the compilers that every image gets."""
    manager = image.packages or "apt"
    needs = list_system_needs({pin.name for pin in lock.packages}, lock.target).values()
    names = (name for row in needs for name in (row.get("rpm", ()) if manager == "rpm" else row["apt"]))
    return [name for name in names if name not in _COMPILERS[manager]]


def install_compilers(image: Image) -> Run:
    names = ("ca-certificates", *_COMPILERS[image.packages or "apt"])
    return replace(install_system_packages(image, names), comment="Triton and torch.compile compile code as they run.")


def make_venv(image: Image, python: Python) -> Run:
    program = f"python{python.series}"
    # Older Pythons put a setuptools into each venv, which is not the lock's.
    tidy = [f"{PREFIX}/bin/python -m pip uninstall --yes setuptools"] if python.minor < 12 else []
    if has_python(image, python):
        return Run((f"{program} -m venv {PREFIX}", *tidy))
    serves = (
        f"import ensurepip, os, sys, sysconfig; assert sys.version_info[2] >= {python.micro or 0}; "
        'os.stat(sysconfig.get_path("include") + "/Python.h")'
    )
    fetch = format_command(
        "uv", "python", "install", "--no-cache", "--force", "--install-dir", "/opt/python", str(python)
    )
    get = (
        f"{{ {format_command(program, '-c', serves)} 2>/dev/null \\\n   || UV_PYTHON_BIN_DIR=/usr/local/bin {fetch}; }}"
    )
    # A venv made through a link to a standalone Python does not find the standard library.
    make = f'"$(readlink -f "$(command -v {program})")" -m venv {PREFIX}'
    comment = f"Python {python} with its headers: the base's own, or else a standalone build, whose hash uv checks."
    return Run(("PATH=/usr/local/bin:$PATH", get, make, *tidy), comment, tools=("uv",))


def add_activation() -> Run:
    script = (
        f'#!/bin/bash\nfor script in {PREFIX}/etc/conda/activate.d/*.sh; do [ -e "$script" ] && . "$script" >&2; done\n'
    )
    commands = (format_writing(ACTIVATED, f'{script}exec "$@"'), f"chmod 755 {ACTIVATED}")
    return Run(commands, "What `conda activate` would run.")


def set_runtime_variables(image: Image, lock: Lock, hardware: Hardware) -> Variables | None:
    """Return the variables by which a container runtime hands over the GPU."""
    row = load_image_data()["accelerators"].get(lock.target.accelerator)
    values = dict(row.get("env", {})) if row else {}
    if cuda := _find_shown_cuda(lock, hardware):
        # A base's own demand must stand, for the driver libraries that it brings; the runtime enforces both.
        may_demand = image.cuda or image.brings_torch or image.system is None
        values["NVIDIA_REQUIRE_DRIVER" if may_demand else "NVIDIA_REQUIRE_CUDA"] = f"cuda>={cuda}"
    return Variables(values, comment="How the container runtime hands over the GPU.") if values else None


def _find_shown_cuda(lock: Lock, hardware: Hardware) -> Cuda | None:
    """Return the CUDA version that every driver from the lock's `min_driver` on reports.

    A `driver>=` would not do. Outside its legacy mode, as on a Jetson, the runtime may not know the driver's number,
    and then starts nothing; it also refuses a number with a leading zero, such as 450.80.02.
    """
    cuda, text = Cuda.of_variant(lock.build["variant"]), lock.build["min_driver"]
    if cuda is None:
        return None
    platform = lock.target.platform
    served = (
        cuda for cuda in hardware.toolkits if text and Driver.parse(text) >= hardware.get_own_driver(cuda, platform)
    )
    return max([Cuda.parse(f"{cuda.major}.0"), *served])


def add_probe(lock: Lock) -> Run:
    program = f"/usr/local/bin/{VERIFY}"
    script = format_writing(program, f'#!/bin/sh\nexec {PREFIX}/bin/python {FILES}/verify "$@"')
    files = {f"verify/{name}": text for name, text in render_files(lock).items()}
    comment = f"{VERIFY}, which proves that the image works. These are envresolve's own files."
    return Run((script, f"chmod 755 {program}", f"chmod -R a+rX {FILES}"), comment, files)
