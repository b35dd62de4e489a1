"""The default settings, and the paths of the bundled weights."""

from pathlib import Path

PARSER = "en_core_web_md"
COREF = "auto"
ROUNDS = 12  # the most rounds of training for the learned ranker
SPECIFICITY = 0.15
TOP = 10  # candidates for each gap
WINDOW = 100  # events written on each side of a gap, or tests grow with a chain's length squared
BUNDLED = Path(__file__).parent / "bundled"
BUNDLED_MODEL = BUNDLED / "model"
REALIS_WEIGHTS = BUNDLED / "realis.npz"
