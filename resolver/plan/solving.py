"""From a request to the first build that solves. Only this part of `lock` uses the network."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolver.compat.choice import Option
from resolver.discovery.wheel_reader import Reader
from resolver.findings import Refusal
from resolver.index.client import Client
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.plan.attempt import Attempts, Found
from resolver.plan.new_releases import Unseen
from resolver.plan.order import order
from resolver.plan.search import search
from resolver.plan.settings import Settings
from resolver.plan.wheel_inspector import LastWord
from resolver.plan.wheels import WheelAttempts
from resolver.project.request import Request, make_request

if TYPE_CHECKING:
    from resolver.solvers.conda.flavours import Flavours


@dataclass(frozen=True)
class Solved:
    #: With the builds that the channels have, in place of those that the matrix lists.
    request: Request
    #: With what the indexes and the wheels told.
    matrix: Matrix
    considered: list[Option]
    found: Found


def solve(request: Request, previous: Lock | None, known: Knowledge, settings: Settings) -> Solved:
    client = Client(settings.addresses, settings.cache, settings.offline, settings.progress)
    reader, matrix = Reader(client, settings.cache), known.matrix
    try:
        request, attempts, flavours = _prepare(request, previous, matrix, settings, client)
        unseen = Unseen(request.wish, previous, matrix, settings)
        if (matrix := unseen.look(reader)) is not known.matrix:
            request = make_request(request.spec, replace(known, matrix=matrix), previous)
            request, attempts, flavours = _prepare(request, previous, matrix, settings, client)

        wheels = LastWord(request.wish, matrix, reader)
        wheels.reconsider()
        found = None
        while found is None:
            considered = wheels.options()
            try:
                tries = order(request, considered, previous, settings, wheels.matrix)[0]
                wheels.expect(tries[0])
                found = wheels.confirm(search(tries, attempts))
            except Refusal as refusal:
                raise unseen.explained(Refusal(*refusal.findings, *wheels.objections, *wheels.findings)) from refusal
        findings = [*found.findings, *wheels.findings, *unseen.told(found), *client.findings]
        if flavours:
            findings += flavours.unread(request.wish.torch & f">={found.option.build.torch}")
        return Solved(request, wheels.matrix, wheels.options(), replace(found, findings=tuple(findings)))
    finally:
        client.close()


def _prepare(
    request: Request, previous: Lock | None, matrix: Matrix, settings: Settings, client: Client
) -> tuple[Request, Attempts, Flavours | None]:
    """The solver; and where conda's builds are wanted, those that the channels have."""
    wheels = WheelAttempts(request, previous, matrix, settings, client)
    if request.spec.prefer != "conda":
        return request, wheels, None
    from resolver.plan.conda import CondaAttempts

    conda = CondaAttempts(request, previous, matrix, settings, wheels)
    if request.wish.conda is None:
        return request, conda, None
    return replace(request, wish=replace(request.wish, conda=tuple(conda.flavours.builds()))), conda, conda.flavours
