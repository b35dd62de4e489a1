"""What the page's script needs in order to write a cast file."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from spacy.tokens import Doc

from narrative_spacy.components.views import Chain
from narrative_spacy.coref.cast.cast_sections import place_ranges, range_name
from narrative_spacy.coref.cast.cast_table import PLACE_PREFIX, CastRow, spelling
from narrative_spacy.corpus import stored
from narrative_spacy.display.cast import ChainEntry
from narrative_spacy.display.marked_text import outline_rows
from narrative_spacy.english.pronouns import I_FORMS, PRONOUNS


def rows_in_force(doc: Doc) -> list[tuple[CastRow, int | None]]:
    """The cast file's rows for this document, each with the token that it corrects, if any."""
    rows = (stored.read_outline(doc) or {}).get("cast", ())
    return [(CastRow(*row), token) for row, token in rows]


def cast_data(
    doc: Doc, marked: Sequence[ChainEntry], others: Sequence[ChainEntry], shown: int
) -> dict[str, Any]:
    """The data for cast-file.js. `marked` are in order of rank, and the first `shown` have numbers.

    `key` names the corrections in the browser's storage, and changes with the chains.
    """
    rows = [_as_written(row) for row, _ in rows_in_force(doc)]
    names = _Names([entry.chain for entry in (*marked, *others)], {row.character for row in rows})
    narrators = [narrator for *_, narrator in outline_rows(doc, "sections")]
    characters = []
    for rank, entry in enumerate(marked):
        name = names.in_file(entry.chain, rank + 1)
        places = [place for place, narrator in enumerate(narrators) if narrator == entry.number]
        characters.append(
            {
                "name": name,
                "label": f"{entry.chain.name} ({rank + 1})" if rank < shown else name,
                "isListed": name in names.listed,
                "aliases": names.own(entry.chain),
                "narrates": list(map(range_name, place_ranges(places))),
            }
        )
    data = {
        "docId": str(doc.user_data.get("id", "")),
        "rows": [row._asdict() for row in rows],
        "characters": characters,
        "pronouns": sorted(PRONOUNS),
        "firstPersons": sorted(I_FORMS),
    }
    mentions = [(span.start, span.end) for entry in marked for span in entry.chain.mentions]
    return data | {"key": crc32(json.dumps([data, mentions, doc.text]).encode())}


def _as_written(row: CastRow) -> CastRow:
    """A bare number in a pipeline from release 0.2.0 is a place, which a file writes with its #."""
    return row._replace(section=PLACE_PREFIX * row.section.isdecimal() + row.section)


class _Names:
    """Which chain each alias stands for. `listed` are the characters of the cast file."""

    def __init__(self, chains: Sequence[Chain], listed: set[str]) -> None:
        self.listed = listed
        self._users: Counter[str] = Counter()
        self._main_user: dict[str, Chain] = {}
        for chain in sorted(chains, key=lambda chain: len(chain.mentions)):
            phrases = set(map(spelling, [chain.name, *chain.aliases]))
            self._users.update(phrases)
            self._main_user |= dict.fromkeys(phrases, chain)
        self._main_user |= {
            spelling(chain.name): chain for chain in chains[::-1] if chain.name in listed
        }

    def own(self, chain: Chain) -> list[str]:
        """The chain's proper names, apart from any that a larger chain has too."""
        proper = [alias for alias in chain.aliases if alias.split()[-1][0].isupper()]
        return [alias for alias in proper if self._main_user[spelling(alias)] is chain]

    def in_file(self, chain: Chain, number: int) -> str:
        """The chain's name, with a number if it would claim another chain's words as its alias."""
        key = spelling(chain.name)
        is_sole = self._users[key] == 1 and key not in PRONOUNS
        is_own = is_sole or chain.name in self.listed or chain.name in self.own(chain)
        if is_own and self._main_user[key] is chain:
            return chain.name
        base = "narrator" if chain.name == "I" else chain.name
        while f"{base} ({number})" in self.listed or spelling(f"{base}{number}") in self._users:
            number += len(self._users)
        return f"{base} ({number})"
