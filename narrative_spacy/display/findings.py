"""Scripts and the hits of a search, as lines of text and as JSON records."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from narrative_spacy.outputs.text import aligned, counted, printable

if TYPE_CHECKING:
    from narrative_spacy.analysis.scripts.script import Script, ScriptRole, Step
    from narrative_spacy.analysis.search import Hit

WORDS_SHOWN = 3  # a role's other words, and a step's other wordings


def script_lines(scripts: Sequence["Script"]) -> Iterator[str]:
    """One line for a script from a model. One from shards gets its roles and a line a step."""
    for rank, script in enumerate(scripts, 1):
        if not script.episodes:
            yield printable(f"{rank:>2}. {script.score:.2f}  {script}")
            continue
        heading = f"{rank:>2}. {script.name} ({counted(script.episodes, 'episode')})"
        yield "\n" * (rank > 1) + printable(heading)
        yield printable(f"    roles: {', '.join(map(_role_text, script.roles))}")
        yield aligned(list(map(_step_cells, script.steps)))


def _role_text(role: "ScriptRole") -> str:
    words = ", ".join([word for word in role.words if word != role.name][:WORDS_SHOWN])
    return f"{role.name} ({words})" if words else role.name


def _step_cells(step: "Step") -> list[str]:
    label = f"{step.label} (any time)" if step.stage is None else step.label
    return [f"{step.episodes:>8,}", label, ", ".join(step.other_wordings[:WORDS_SHOWN])]


def script_record(script: "Script") -> dict[str, Any]:
    """What `scripts --json` prints for a script."""
    steps = [
        _attributes(step, "label event stage episodes")
        | {"roles": dict(step.roles), "wordings": dict(step.wordings)}
        | {
            "instances": [
                _attributes(at, "doc_id source start end wording") for at in step.instances
            ]
        }
        for step in script.steps
    ]
    return _attributes(script, "name score episodes events stages unordered") | {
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
    """What `search --json` prints for a hit."""
    return _attributes(hit, "doc_id source character events starts ends passage")


def _attributes(item: object, names: str) -> dict[str, Any]:
    """The attributes of `item` with these names, which are separated by spaces."""
    return {name: getattr(item, name) for name in names.split()}
