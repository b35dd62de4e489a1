"""The `narrative-spacy` command."""

import sys
from typing import Any

import typer

from narrative_spacy.cli.evaluate import evaluate
from narrative_spacy.cli.export import export
from narrative_spacy.cli.extract import extract
from narrative_spacy.cli.grid import grid
from narrative_spacy.cli.predict import predict
from narrative_spacy.cli.rules import rules
from narrative_spacy.cli.scripts import scripts
from narrative_spacy.cli.split import split
from narrative_spacy.cli.split_tales import split_tales
from narrative_spacy.cli.train import train
from narrative_spacy.cli.train_coref import train_coref
from narrative_spacy.cli.train_coreferee import train_coreferee
from narrative_spacy.errors import NarrativeError

_UsageError: Any = typer.BadParameter.__base__  # which Typer does not export

app = typer.Typer(
    help="Learn scripts from English text: event chains, narrative cloze and script induction.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (predict, extract, split, train, evaluate, export, rules, scripts, grid):
    app.command()(_command)
for _preparation in (split_tales, train_coref, train_coreferee):
    app.command(rich_help_panel="Data and weights")(_preparation)


def main() -> None:
    """Run the command, and print a fault that the user can mend as one line."""
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "narrative-spacy", standalone_mode=False))
    except _UsageError as error:
        typer.echo(f"error: {error.format_message()} (see --help)", err=True)
        sys.exit(error.exit_code)
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
    except NarrativeError as error:
        sys.exit(f"error: {error}")
