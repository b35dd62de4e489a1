"""Every modelling choice, with its default."""

from dataclasses import dataclass, field, fields, replace
from math import inf
from numbers import Integral
from typing import Any, Literal, get_args

from narrative_spacy.corpus.confident import check_min_confidence
from narrative_spacy.errors import NarrativeError

Protocol = Literal["all", "novel"]
Selection = Literal["all", "long", "longest"]
Counting = Literal["skipgrams", "chains"]
Smoothing = Literal["unigram", "floor", "backoff"]
Prior = Literal["none", "position", "posterior"]

WHOLE_CHAIN = -1
ALL_ROLES = ("all",)
# These decide the vocabulary and the training chains, so a trained model cannot change them.
FIXED: tuple[str, ...] = ("protocol", "roles", "surface", "particles", "selection", "min_count")
FIXED += ("realis", "narration", "negation", "min_confidence")

# These change only how counts are read, so they can differ between training and ranking.
RANKING: tuple[str, ...] = ("smoothing", "strength", "floor", "prune_support", "prune_interest")
RANKING += ("min_interest", "prior", "binary")

_CHOICES = {
    "protocol": Protocol,
    "selection": Selection,
    "counting": Counting,
    "smoothing": Smoothing,
    "prior": Prior,
}
_LEAST_INTEGER = {
    "min_count": 1,
    "skip": WHOLE_CHAIN,
    "min_support": 1,
    "max_size": 2,
    "max_length": 2,
    "max_itemsets": 1,
}


CHAINS, PAIRS, RULES = "Chains", "Pair rankers", "Rules"  # the groups of options in --help


def _setting(default: Any, help: str, group: str) -> Any:
    return field(default=default, metadata={"help": help, "group": group})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a model, which are options of `train`. docs/methods.md gives the methods."""

    protocol: Protocol = _setting(
        "all", "all, or novel: no repeats, nor the ten commonest events.", CHAINS
    )
    roles: tuple[str, ...] = _setting(
        ("nsubj", "dobj"), "Roles with commas between, or all.", CHAINS
    )
    surface: bool = _setting(False, "Verbs as written, where the chains have them.", CHAINS)
    particles: bool = _setting(False, "Tell give_up from give.", CHAINS)
    negation: bool = _setting(False, "Tell eat_not, a denial, from eat.", CHAINS)
    realis: bool = _setting(False, "Only events that the text says happened.", CHAINS)
    narration: bool = _setting(False, "Only events outside quotations and letters.", CHAINS)
    min_confidence: float = _setting(
        0.0, "Train only on events this likely to be in the right chain.", CHAINS
    )
    selection: Selection = _setting(
        "all",
        "Train on all chains, long ones (five events or more) or each text's longest.",
        CHAINS,
    )
    min_count: int = _setting(1, "Leave out events that are seen fewer times.", CHAINS)
    counting: Counting = _setting(
        "skipgrams", "Count skipgrams, or chains with both events.", PAIRS
    )
    skip: int = _setting(2, "The most events between the two of a pair; -1 for any.", PAIRS)
    smoothing: Smoothing = _setting("unigram", "unigram, floor or backoff.", PAIRS)
    strength: float = _setting(1000.0, "The weight of the unigram, in events.", PAIRS)
    floor: float = _setting(0.001, "The count of an unseen pair.", PAIRS)
    prune_support: bool = _setting(True, "Back off below the support.", PAIRS)
    prune_interest: bool = _setting(True, "Back off below the interestingness.", PAIRS)
    min_support: int | None = _setting(None, "The fewest chains that hold an itemset.", RULES)
    min_interest: float = _setting(1e-5, "The least interestingness of a rule.", RULES)
    max_size: int = _setting(8, "The most events in an itemset.", RULES)
    max_length: int | None = _setting(None, "Mine longer chains in pieces of this length.", RULES)
    max_itemsets: int = _setting(1_000_000, "Refuse a support that gives more itemsets.", RULES)
    prior: Prior = _setting("posterior", "none, position or posterior.", RULES)
    binary: bool = _setting(False, "Use only rules of two events.", RULES)

    def __post_init__(self) -> None:
        roles = self.roles.split(",") if isinstance(self.roles, str) else self.roles
        object.__setattr__(self, "roles", tuple(sorted({role.strip() for role in roles})))
        for name, choices in _CHOICES.items():
            allowed = get_args(choices)
            self._require(name, getattr(self, name) in allowed, " or ".join(allowed))
        for name, least in _LEAST_INTEGER.items():
            value = getattr(self, name)
            if value is not None or name not in ("min_support", "max_length"):
                valid = isinstance(value, Integral) and least <= int(value) < 2**31
                self._require(name, valid, f"a 32-bit whole number of at least {least}")
                object.__setattr__(self, name, int(value))
        for name in ("strength", "floor"):
            self._require(name, 0 < getattr(self, name) < inf, "above 0")
        self._require("min_interest", 0 <= self.min_interest <= 1, "between 0 and 1")
        check_min_confidence(self.min_confidence)

    def _require(self, name: str, valid: bool, rule: str) -> None:
        if not valid:
            raise NarrativeError(f"{name} must be {rule}, not {getattr(self, name)!r}")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with `changes`."""
        names = [setting.name for setting in fields(self)]
        for name in sorted(changes.keys() - set(names)):
            raise NarrativeError(f"unknown setting {name!r}; choose from {', '.join(names)}")
        return replace(self, **changes)

    def key(
        self,
        verb: str,
        dep: str,
        form: str | None = None,
        particle: str | None = None,
        negated: bool | None = None,
        realis: bool | None = None,
        quoted: bool | None = None,
        *_: Any,
    ) -> tuple[str, str] | None:
        """The (verb, dep) under which a model counts an `Event`, or None if it is not counted."""
        if dep not in self.roles and self.roles != ALL_ROLES:
            return None
        if (self.realis and realis is False) or (self.narration and quoted):
            return None
        if self.surface and form:
            verb = form
        if self.particles and particle:
            verb = f"{verb}_{particle}"
        return (f"{verb}_not" if self.negation and negated else verb), dep
