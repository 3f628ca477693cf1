"""What the user chose for an image. Its recipe records this, so that `lock` can write it again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ImageOptions:
    #: `dockerfile` or `apptainer`.
    format: str = "dockerfile"
    base: str | None = None
    devel: str | None = None
    #: A mirror of the images that are not named.
    registry: str | None = None
    #: The digest of each image, by its name, if they are pinned.
    digests: Mapping[str, str] = field(default_factory=dict)
    #: The application's files, as paths from the spec's folder.
    copy: Sequence[str] = ()
    #: The default command.
    command: Sequence[str] = ()
    #: Each conda channel's mirror, by the channel's own address.
    mirrors: Mapping[str, str] = field(default_factory=dict)
    #: A Dockerfile is to hold the lock's files and the probe itself.
    standalone: bool = False
