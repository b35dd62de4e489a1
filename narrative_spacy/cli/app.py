"""The `narrative-spacy` command."""

import pkgutil
import sys
from importlib import import_module

import typer

from narrative_spacy import cli
from narrative_spacy.errors import NarrativeError

app = typer.Typer(
    help="Learn scripts from English text: event chains, narrative cloze and script induction.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _module in pkgutil.iter_modules(cli.__path__):
    if _module.name not in ("app", "options"):
        app.command()(getattr(import_module(f"{cli.__name__}.{_module.name}"), _module.name))


@app.callback()
def _group() -> None: ...


def main() -> None:
    """Run the command, and print a fault that the user can mend as one line."""
    try:
        app(prog_name="narrative-spacy")
    except (NarrativeError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and error.strerror
        sys.exit(f"error: {error.filename}: {error.strerror}" if named else f"error: {error}")  # type: ignore[union-attr]
