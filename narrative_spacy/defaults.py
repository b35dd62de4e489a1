"""The default pipeline, and where its weights lie."""

from pathlib import Path

PARSER = "en_core_web_md"
COREF = "builtin"
BUNDLED = Path(__file__).parent / "bundled"
BUNDLED_MODEL = BUNDLED / "model"
