"""The `narrative-spacy` command."""

import os
import sys
import warnings
from collections.abc import Callable
from importlib import metadata
from typing import Annotated, Any

import typer

from narrative_spacy.cli import analysis, data, export, models, texts
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.text import printable

_UsageError: Any = typer.BadParameter.__base__  # which Typer does not export

app = typer.Typer(
    help="Learn scripts from English text: event chains, narrative cloze and script induction.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
_GROUPS: dict[str, list[Callable[..., None]]] = {
    "Texts": [texts.predict, texts.cast, texts.extract],
    "Models": [models.split, models.train, models.evaluate, export.export],
    "Analysis": [analysis.rules, analysis.scripts, analysis.search, analysis.grid],
    "Data and weights": [
        data.split_tales,
        data.train_coref,
        data.train_coreferee,
        data.train_realis,
    ],
}
for _panel, _commands in _GROUPS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"narrative-spacy {metadata.version('narrative-spacy')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the release."
        ),
    ] = False,
) -> None:
    """The options that come before a command."""


def main() -> None:
    """Run the command, and print an error that the user can fix as one line."""
    arguments = sys.argv[1:]
    # On Windows, `spacy project run` passes arguments with their quotes, which no path may hold.
    if os.name == "nt":
        arguments = [argument.strip('"') for argument in arguments]
    warnings.formatwarning = lambda message, *_, **__: printable(f"warning: {message}") + "\n"
    try:
        sys.exit(app(arguments or ["--help"], "narrative-spacy", standalone_mode=False))
    except _UsageError as error:
        typer.echo(printable(f"error: {error.format_message()} (see --help)"), err=True)
        sys.exit(error.exit_code)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        sys.exit(printable(f"error: {cause}"))
    except NarrativeError as error:
        sys.exit(printable(f"error: {error}"))
