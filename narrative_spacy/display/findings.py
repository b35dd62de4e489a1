"""Scripts and the hits of a search, as lines of text and as JSON records."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from narrative_spacy.outputs.text import aligned, counted, printable

if TYPE_CHECKING:
    from narrative_spacy.analysis.scripts.script import Script
    from narrative_spacy.analysis.search import Hit

WORDS_SHOWN = 3


def script_lines(scripts: Sequence["Script"]) -> Iterator[str]:
    """A line for a model's script. One from shards has its roles, and a line for each step."""
    for rank, script in enumerate(scripts, 1):
        if not script.episodes:
            yield printable(f"{rank:>2}. {script.score:.2f}  {script}")
            continue
        heading = f"{rank:>2}. {script.name} ({counted(script.episodes, 'episode')})"
        yield "\n" * (rank > 1) + printable(heading)
        roles = []
        for role in script.roles:
            words = ", ".join([word for word in role.words if word != role.name][:WORDS_SHOWN])
            roles.append(f"{role.name} ({words})" if words else role.name)
        yield printable(f"    roles: {', '.join(roles)}")
        yield aligned(
            [
                [
                    f"{step.episodes:>8,}",
                    step.label + " (any time)" * (step.stage is None),
                    ", ".join(step.other_wordings[:WORDS_SHOWN]),
                ]
                for step in script.steps
            ]
        )


def script_record(script: "Script") -> dict[str, Any]:
    steps = [
        _picked(step, "label event stage episodes")
        | {"roles": dict(step.roles), "wordings": dict(step.wordings)}
        | {"instances": [_picked(at, "doc_id source start end wording") for at in step.instances]}
        for step in script.steps
    ]
    return _picked(script, "name score episodes events stages unordered") | {
        "roles": list(map(asdict, script.roles)),
        "steps": steps,
        "edges": list(map(asdict, script.edges)),
    }


def hit_line(hit: "Hit") -> str:
    """Tab-separated: the document, the character, the events with their offsets, the passage."""
    places = [f"@{start}" for start in hit.starts] or [""] * len(hit.events)
    events = " > ".join("/".join(e) + at for e, at in zip(hit.events, places, strict=True))
    cells = hit.doc_id, hit.character or "", events, hit.passage or ""
    return "\t".join(map(printable, cells)).rstrip()


def hit_record(hit: "Hit") -> dict[str, Any]:
    return _picked(hit, "doc_id source character events starts ends passage")


def _picked(item: object, names: str) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names.split()}
