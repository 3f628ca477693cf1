"""What the data on extensions settles before a solve. That spares asking for a torch that cannot serve."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.requirements import Requirement

from resolver.findings import Conflict, Refusal, error
from resolver.index.pages import File
from resolver.matrix import extensions
from resolver.solvers.pip.graph import Graph, by_name
from resolver.solvers.pip.sources import Sources


class OtherTorch(Conflict):
    """An extension is known to need another release of torch."""


def refuse_foreseen(sources: Sources, requirements: Sequence[Requirement]) -> None:
    graph, spec = Graph(sources), sources.main.spec
    for name, needs in by_name(graph.applicable(requirements)).items():
        extension = extensions.load().get(name)
        is_elsewhere = name in sources.linked or spec.bound_page(name)
        if extension is None or is_elsewhere or any(each.name == name for each in spec.overrides):
            continue
        limits = [*needs, *(each.need for each in graph.constraints if each.need.name == name)]
        finals = (offer for offer in sources.main.offers(name) or () if not offer.version.is_prerelease)
        matching = [offer for offer in finals if all(need.accepts(offer.version) for need in limits)]
        if not matching:
            continue
        newest = matching[0].version
        fit = (offer for offer in matching if not extension.unfit(offer.version, graph.target))
        if (why := extension.unfit(newest, graph.target)) and not any(isinstance(each.wheel(), File) for each in fit):
            hint = f"Remove {name}, or lock those GPUs in a spec of their own."
            raise Refusal(error("extension-gpu", f"{name} {newest} {why}", hint))
        if name not in spec.compile and all(
            extensions.Needs(extension.torch(offer.version)).unmet(sources.build) for offer in matching
        ):
            others = ", and no older match is built for this one" * (len(matching) > 1)
            chain = f"the spec asks for {needs[0]}; {name} {newest} needs torch{extension.torch(newest)}{others}"
            hint = f"Change `torch`, or the release of {name}."
            raise OtherTorch(error("conflict", f"the packages need another torch:\n{chain}", hint))
