"""From a request to the first build that solves. Only this part of `lock` uses the network."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from resolver.compat.choice import Option
from resolver.compat.refusal import refusal
from resolver.discovery.wheel_reader import Reader
from resolver.findings import Finding, Refusal
from resolver.index.client import Client
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.plan.attempt import Attempts, Found
from resolver.plan.new_releases import Unseen
from resolver.plan.order import order_attempts
from resolver.plan.search import search
from resolver.plan.settings import Settings
from resolver.plan.wheel_inspector import LastWord
from resolver.plan.wheels import WheelAttempts
from resolver.project.host_defaults import fill_in_request
from resolver.project.request import Request
from resolver.spec.model import Spec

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


def solve(
    request: Request,
    previous: Lock | None,
    known: Knowledge,
    settings: Settings,
    judge: Callable[[Spec, Matrix, Found], list[Finding]],
) -> Solved:
    """Return the first solution that `judge` accepts. It raises Conflict to have the next build tried."""
    client = Client(settings.addresses, settings.cache, settings.offline, settings.progress)
    reader, matrix = Reader(client, settings.cache), known.matrix
    try:
        request, attempts, flavours = _prepare(request, previous, matrix, settings, client)
        unseen = Unseen(request.wish, previous, matrix, settings)
        if (matrix := unseen.look(reader)) is not known.matrix:
            request = fill_in_request(request.spec, replace(known, matrix=matrix), previous)
            request, attempts, flavours = _prepare(request, previous, matrix, settings, client)

        wheels = LastWord(request.wish, matrix, reader)
        wheels.reconsider()
        found = None
        while found is None:
            considered = wheels.options()
            try:
                tries = order_attempts(considered, request, previous, settings, wheels.matrix)
                if not tries:
                    raise Refusal(*refusal(request.wish, considered, wheels.matrix))
                wheels.expect(tries[0])
                found = wheels.confirm(search(tries, attempts, partial(judge, request.spec, wheels.matrix)))
            except Refusal as failure:
                raise unseen.explained(Refusal(*failure.findings, *wheels.objections, *wheels.findings)) from failure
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
