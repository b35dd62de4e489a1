"""Find a spaCy pipeline's files."""

from importlib.util import find_spec
from pathlib import Path

from narrative_spacy.errors import NarrativeError


def pipeline_folder(name: str) -> Path:
    """The folder with the config of the installed package, or the saved pipeline, `name`."""
    spec = find_spec(name) if name.isidentifier() else None
    if spec is not None and spec.origin is not None:
        for config in sorted(Path(spec.origin).parent.glob(f"{name}-*/config.cfg")):
            return config.parent
    if (Path(name) / "config.cfg").is_file():
        return Path(name)
    if name.isidentifier() and not Path(name).exists():
        raise NarrativeError(
            f"the parser {name} is not installed: run `python -m spacy download {name}`"
        )
    raise NarrativeError(f"{name}: no config.cfg here; name a spaCy pipeline or its folder")
