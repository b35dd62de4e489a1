"""How far to trust rules and echoes, judged on documents that neither they nor the network saw."""

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize

from narrative_spacy.model.statistics import Arrays
from narrative_spacy.rankers.learned.memory import Votes

DOUBT = -5.0  # the logit that a vote starts from, and is drawn back to


def fit_trust(votes: dict[str, Votes], answers: np.ndarray, log_odds: np.ndarray) -> Arrays:
    """The weights of each kind's features that make the `answers` likeliest.

    `log_odds` are the network's alone, as `Predictor.log_odds` gives them.
    """
    gaps = np.concatenate([kind.gaps for kind in votes.values()])
    hits = np.concatenate([kind.events for kind in votes.values()]) == answers[gaps]
    features = block_diag(*(kind.features for kind in votes.values()))
    widths = [kind.features.shape[1] for kind in votes.values()]
    prior = np.concatenate([np.eye(width)[0] * DOUBT for width in widths])
    own, total = np.exp(log_odds - log_odds[1], dtype=np.float64)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.minimum(features @ weights - log_odds[1, gaps], 50))
        won = own + np.bincount(gaps, odds * hits, len(own))
        cast = total + np.bincount(gaps, odds, len(own))
        pull = weights - prior
        gradient = (odds / cast[gaps] - odds * hits / won[gaps]) @ features + pull
        return np.log(cast / won).sum() + pull @ pull / 2, gradient

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return dict(zip(votes, np.split(weights, np.cumsum(widths)[:-1]), strict=True))
