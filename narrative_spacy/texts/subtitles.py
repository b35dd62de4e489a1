"""The text of SubRip and WebVTT subtitles, as running prose with a label for each voice."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.headings import ends_sentence

SUBTITLES_START = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)")

_PAUSE = 2000
"""A silence of so many milliseconds after a sentence ends a paragraph."""
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]{1,80})>")
_MARKUP_OR_SOUND = re.compile(r"</?[a-zA-Z\d][^<>]{0,200}>|\{\\[^{}]*\}|\[[^\[\]]*\]|^\(.*\)$|[♪♫]")
_CHANGE_OF_SPEAKER = re.compile(r"(?:[-–—](?!-)|>>+)\s*")
_LABEL = re.compile(r"((?:[A-ZÀ-Þ][\w'’.-]*)(?: [A-ZÀ-Þ\d][\w'’.-]*){0,3}): +")


class _Line(NamedTuple):
    words: str
    speaker: str
    """The name in its voice tag or its label, or ""."""
    is_new_turn: bool
    silence: int
    """Before it, in milliseconds."""


def subtitles_text(content: str) -> str:
    """Return the spoken words. A sentence that runs over several cues is whole again."""
    paragraphs: list[list[str]] = []
    speaker = last = ""
    for line in _lines(content):
        if line.words == last and not (line.is_new_turn or line.silence or line.speaker):
            continue  # captions that scroll repeat their last line
        if line.speaker not in ("", speaker):
            speaker = line.speaker
            paragraphs.append([f"{speaker}:"])
        elif line.is_new_turn or not paragraphs or (line.silence >= _PAUSE and ends_sentence(last)):
            paragraphs.append([])
        paragraphs[-1].append(last := line.words)
    return "\n\n".join(map(" ".join, paragraphs))


def _lines(content: str) -> Iterator[_Line]:
    """Yield each line of each cue that has words, without markup and descriptions of sounds."""
    from pysubs2 import SSAFile

    content = "\n".join(content.splitlines())
    dialect = "vtt" if "WEBVTT" in content.lstrip().partition("\n")[0] else "srt"
    end = 0
    cues = SSAFile.from_string(content, dialect, keep_html_tags=True)
    if not cues:
        raise NarrativeError("holds no subtitles: no line has a start and an end time")
    for cue in cues:
        silence, end = max(cue.start - end, 0), cue.end
        # After a blank line come comments, and the next cue's name.
        text = cue.text.replace(r"\N", "\n").partition("\n\n")[0]
        for written in _VOICE.sub(r"\n\g<0>", text).split("\n"):
            if line := _line(written, silence):
                yield line
                silence = 0


def _line(written: str, silence: int) -> _Line | None:
    voice = _VOICE.match(written)
    # Meeting software writes "Holt, Ann".
    speaker = " ".join(reversed(html.unescape(voice[1]).strip().split(", "))) if voice else ""
    words = " ".join(html.unescape(_MARKUP_OR_SOUND.sub("", written.strip())).split())
    if change := _CHANGE_OF_SPEAKER.match(words):
        words = words[change.end() :]
    if not speaker and (label := _LABEL.match(words)):
        speaker, words = label[1], words[label.end() :]
    return _Line(words, speaker, bool(change), silence) if words else None
