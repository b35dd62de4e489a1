"""From the Penn Treebank's trees and tokens back to ordinary text."""

import re

_TREE = re.compile(r"\s*\(\s*(?:ROOT\s*|TOP\s*)?\([A-Z]+\s")
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
_ESCAPES = {
    **dict(zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB-".split(), "()[]{}", strict=True)),
    **{"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"},
}
_NO_SPACE_AFTER = frozenset("`` ` -LRB- -LSB- -LCB- $ #".split())
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%]+|''?|-R[RSC]B-|n't|'(?:s|m|d|re|ve|ll)", re.IGNORECASE)


def plain_word(token: str) -> str:
    """Return a token without the treebank's escapes: "(" for "-LRB-"."""
    return _ESCAPES.get(token) or token.replace("\\/", "/").replace("\\*", "*")


def without_trees(text: str) -> str:
    """Return the sentences of bracketed parse trees, or any other text as it is."""
    if not _TREE.match(text):
        return text
    pieces, before = [], "``"
    for tag, token in _LEAF.findall(text):
        if tag != "-NONE-":
            pieces += [
                "" if before in _NO_SPACE_AFTER or _NO_SPACE_BEFORE.fullmatch(token) else " ",
                plain_word(token),
            ]
            before = token
    return "".join(pieces)
