"""From the Penn Treebank's trees and tokens back to ordinary text."""

import re

_TREE = re.compile(r"\s*\(\s*(?:ROOT\s*|TOP\s*)?\([A-Z]+\s")
_LEAF = re.compile(r"\(([^\s()]+) ([^\s()]+)\)")
_ESCAPES = {
    **dict(zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB-".split(), "()[]{}", strict=True)),
    **{"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?", "/-": "-"},
}
_OPENS = frozenset("`` ` -LRB- -LSB- -LCB- $ #".split())
_CLOSES = re.compile(r"[.,;:!?%]+|''?|-R[RSC]B-|n't|'(?:s|m|d|re|ve|ll)", re.IGNORECASE)


def plain_word(token: str) -> str:
    """A token without the treebank's escapes: "(" for "-LRB-"."""
    return _ESCAPES.get(token) or token.replace("\\/", "/").replace("\\*", "*")


def without_trees(text: str) -> str:
    """The sentences of bracketed parse trees. Any other text is returned as it is."""
    if not _TREE.match(text):
        return text
    pieces, before = [], "``"
    for tag, token in _LEAF.findall(text):
        if tag != "-NONE-":
            pieces += [
                "" if before in _OPENS or _CLOSES.fullmatch(token) else " ",
                plain_word(token),
            ]
            before = token
    return "".join(pieces)
