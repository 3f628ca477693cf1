"""A team's spec with four targets, and the index that serves it."""

import json
from pathlib import Path

from environments import ANY, PYTHON

WINDOWS, MAC = "py3-none-win_amd64", "py3-none-macosx_11_0_arm64"
TARGETS = {
    "cluster": {"gpu": ["A100", "H100"], "driver": 535},
    "desk": {"gpu": "RTX 5090", "platform": "win-64"},
    "laptop": {"gpu": "mps"},
    "ci": {"gpu": "cpu", "platform": "linux-64"},
}


def publish_torch(index, release, *requires):
    for variant in ("cu126", "cu128", "cpu"):
        for tag in (ANY, WINDOWS):
            index.add_torch(f"{release}+{variant}", *requires, tag=tag)
    index.add("torch", release, *requires, tag=MAC, folder="cpu")


def write_spec(targets=TARGETS, **keys):
    keys = {"torch": "2.8.0", "python": PYTHON, **keys, "targets": targets}
    lines = (f"{key.replace('_', '-')}: {json.dumps(value)}\n" for key, value in keys.items() if value is not None)
    Path("spec.yaml").write_text("".join(lines))


def pick(*names, **own):
    """Some of the targets, and for those given as keywords, further keys."""
    return {name: {**TARGETS[name], **own.get(name, {})} for name in (*names, *own)}


def versions(result, package):
    assert result.code == 0, result.out + result.err
    targets = result.json["targets"].items()
    return {name: pin["version"] for name, own in targets for pin in own["packages"] if pin["name"] == package}
