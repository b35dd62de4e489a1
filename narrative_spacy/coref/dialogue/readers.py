"""Link the "you" and "we" of the narration, which no turn of speech explains."""

from collections.abc import Iterator

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.dialogue.vocatives import is_vocative
from narrative_spacy.coref.mentions import NAME, WE, YOU, Mention

_PASSAGE = 300
"""A vocative names the "you" of a passage in which each is within this many words of the last."""
_WE_REACH = 1000
"""Two uses of "we" are one group within this many words."""


def link_we(dialogue: Dialogue, narration: list[Mention]) -> None:
    """Join each "we" of a section's narration to the one before it, if that is near."""
    for passage in _passages(narration, WE, _WE_REACH):
        dialogue.join(passage, WE, None)


def link_you(dialogue: Dialogue, narration: list[Mention], reader: Mention | None) -> None:
    """Join the "you" of a section's narration to the `reader` whom its heading names.

    Without one, a passage is addressed to its vocative ("You wronged me, Simon"), or else to the
    text's audience.
    """
    tree, of = dialogue.tree, dialogue.entities.of
    if reader:
        dialogue.join(narration, YOU, of[reader])
        return
    sentences = {tree.sentence[each.head] for each in narration if each.kind == YOU}
    called = {
        tree.sentence[name.head]: name
        for name in narration
        if name.kind == NAME and name.animate and tree.sentence[name.head] in sentences
        if is_vocative(tree, name, -1)
    }
    for passage in _passages(narration, YOU, _PASSAGE):
        names = (called.get(tree.sentence[you.head]) for you in passage)
        name = next(filter(None, names), None)
        dialogue.join(passage, YOU, of[name] if name else dialogue.audience)


def _passages(mentions: list[Mention], kind: int, reach: int) -> Iterator[list[Mention]]:
    """The mentions of one `kind`, in runs in which each is within `reach` words of the last."""
    passage: list[Mention] = []
    for mention in (each for each in mentions if each.kind == kind):
        if passage and mention.head - passage[-1].head >= reach:
            yield passage
            passage = []
        passage.append(mention)
    if passage:
        yield passage
