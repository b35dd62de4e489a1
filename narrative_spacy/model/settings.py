"""Every modelling choice, with its default."""

from dataclasses import dataclass, fields, replace
from math import inf
from numbers import Integral
from typing import Any, Literal, get_args

from narrative_spacy.errors import NarrativeError

Protocol = Literal["all", "novel"]
Selection = Literal["all", "long", "longest"]
Counting = Literal["skipgrams", "chains"]
Smoothing = Literal["unigram", "floor", "backoff"]
Prior = Literal["none", "position", "posterior"]

WHOLE_CHAIN = -1
ALL_ROLES = ("all",)
# These decide the vocabulary and the training chains, so a trained model cannot change them.
FIXED = ("protocol", "roles", "surface", "particles", "selection", "min_count")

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


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings of a model; docs/methods.md explains each."""

    protocol: Protocol = "all"
    roles: tuple[str, ...] = ("nsubj", "dobj")
    surface: bool = False
    particles: bool = False
    selection: Selection = "all"
    min_count: int = 1
    # Pair rankers.
    counting: Counting = "skipgrams"
    skip: int = 2
    smoothing: Smoothing = "unigram"
    strength: float = 1000.0
    floor: float = 0.001
    prune_support: bool = True
    prune_interest: bool = True
    # Rules, and the back-off of pair rankers.
    min_support: int | None = None
    min_interest: float = 1e-5
    max_size: int = 8
    max_length: int | None = None
    max_itemsets: int = 1_000_000
    prior: Prior = "posterior"
    binary: bool = False

    def __post_init__(self) -> None:
        roles = self.roles.split(",") if isinstance(self.roles, str) else self.roles
        object.__setattr__(self, "roles", tuple(sorted({role.strip() for role in roles})))
        for name, choices in _CHOICES.items():
            self._require(name, getattr(self, name) in get_args(choices), _either(choices))
        for name, least in _LEAST_INTEGER.items():
            value = getattr(self, name)
            if value is not None or name not in ("min_support", "max_length"):
                valid = isinstance(value, Integral) and least <= int(value) < 2**31
                self._require(name, valid, f"a 32-bit whole number of at least {least}")
                object.__setattr__(self, name, int(value))
        for name in ("strength", "floor"):
            self._require(name, 0 < getattr(self, name) < inf, "above 0")
        self._require("min_interest", 0 <= self.min_interest <= 1, "between 0 and 1")

    def _require(self, name: str, valid: bool, rule: str) -> None:
        if not valid:
            raise NarrativeError(f"{name} must be {rule}, not {getattr(self, name)!r}")

    def changed(self, **changes: Any) -> "Settings":
        """A copy with `changes`."""
        names = [field.name for field in fields(self)]
        for name in sorted(changes.keys() - set(names)):
            raise NarrativeError(f"unknown setting {name!r}; choose from {', '.join(names)}")
        return replace(self, **changes)

    def key(
        self, verb: str, dep: str, form: str | None = None, particle: str | None = None, *_: Any
    ) -> tuple[str, str] | None:
        """The (verb, dep) under which a model counts an event, or None if it ignores the role."""
        if dep not in self.roles and self.roles != ALL_ROLES:
            return None
        if self.surface and form:
            verb = form
        return (f"{verb}_{particle}" if self.particles and particle else verb), dep


def _either(choices: Any) -> str:
    return " or ".join(get_args(choices))
