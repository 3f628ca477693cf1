"""The rule on whether a target's driver can start a container image."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.findings import Finding, error, join_words, note, warning
from resolver.matrix.hardware import Hardware
from resolver.matrix.images import Image, load_image_data
from resolver.target import Target


def judge_image_driver(image: Image, target: Target, hardware: Hardware) -> Iterator[Finding]:
    """Yield what keeps the NVIDIA runtime from starting this image on the target's driver, whichever torch is in it."""
    cuda, driver = image.demands, target.driver
    if cuda is None or driver is None or cuda < hardware.toolkits[0]:
        return
    needed = hardware.get_own_driver(cuda, target.platform).major
    if driver.major >= needed:
        return
    demand = f"{image} demands CUDA {cuda} of the host, which is driver {needed} or later, and the target has {driver}"
    hint = "Take an image of an older CUDA, or one with none: torch's packages bring their own."
    older = next((row for row in load_image_data()["older_drivers"] if row["cuda"] == cuda.text), None)
    geforce = [gpu.name for gpu in target.gpus if re.fullmatch(load_image_data()["geforce"], gpu.name)]
    if older is None:
        yield warning("image-driver", f"{demand}; NVIDIA admits only some older branches, on some cards", hint)
    elif str(driver.major) not in older["branches"]:
        yield error("image-driver", f"{demand}, so the container will not start", hint)
    elif geforce and not older["geforce"]:
        yield error("image-driver", f"{demand}, so the container will not start on {join_words(geforce)}", hint)
    else:
        cards = "" if older["geforce"] else ", on cards other than GeForce"
        yield note("image-driver", f"{demand}; it starts because NVIDIA also admits branch {driver.major}{cards}")
