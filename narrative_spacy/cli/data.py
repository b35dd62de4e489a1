"""The commands that split books into tales, and train the resolvers and the realis classifier."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import Parser


def split_tales(
    books: Annotated[
        list[str], typer.Argument(metavar="BOOKS...", help="Plain-text books, or their folders.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .jsonl file to write.")],
) -> None:
    """Split collections such as Lang's Fairy Books into tales, ready for `extract`.

    A tale opens at a heading that is numbered, that the table of contents lists, or that has as
    much space above it as the listed ones. Project Gutenberg's header, front matter, notes,
    illustrations and source lines are left out, and hard wraps are joined. A split that would lose
    most of a book's words is refused.
    """
    from narrative_spacy.outputs.files import check_file
    from narrative_spacy.outputs.kinds import TALES
    from narrative_spacy.outputs.text import counted, printable
    from narrative_spacy.texts.tales import write_tales

    check_file(output, TALES)
    counts = write_tales(books, output)
    for name, count in [*counts.items(), (str(output), sum(counts.values()))]:
        typer.echo(printable(f"{name}: {counted(count, 'tale')}"))


def train_coref(
    labels: Annotated[
        list[Path],
        typer.Argument(help="Folders of .conll or .conllu files, GAP tables, or JSON Lines."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file of weights to write.")],
    parser: Annotated[
        list[str] | None,
        typer.Option(
            help=f"A pipeline whose parses to learn from ({defaults.PARSER}); repeatable."
        ),
    ] = None,
    texts: Annotated[
        list[Path] | None, typer.Option(help="JSON Lines with the texts of labels that have none.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The random seed.")] = 0,
) -> None:
    """Train the built-in coreference resolver.

    Any one kind of label is enough. A folder holds CoNLL-2012 or CorefUD files, gzipped or not, and
    a .tsv file has GAP's columns. LitBank does not mark things, so an unmarked "it" there is no
    negative example.

    A line of a .jsonl file has a "text", and "mentions" that each list a start, an end and an
    entity, in characters. In place of the text it may have a "digest", by which the text is found
    in --texts. A novel's line also has a "cast" that lists each character's aliases, and "quotes"
    that each have "spans", a "speaker" and "addressees". Only some of its mentions need be marked.
    """
    from narrative_spacy.coref.training.datasets import parse_labelled, read_labels
    from narrative_spacy.coref.training.recipe import train
    from narrative_spacy.outputs.files import check_file, output_file
    from narrative_spacy.outputs.kinds import RESOLVER_WEIGHTS

    check_file(output, RESOLVER_WEIGHTS)
    documents = [document for path in labels for document in read_labels(path, texts or ())]
    parsed = [
        text for name in parser or [defaults.PARSER] for text in parse_labelled(documents, name)
    ]
    weights = train(parsed, seed)
    with output_file(output, RESOLVER_WEIGHTS) as path:
        path.write_bytes(weights.to_bytes())
    typer.echo(f"Trained on {len(documents)} documents. Wrote {output}")


def train_realis(
    events: Annotated[
        list[Path], typer.Argument(help="Folders of LitBank's .tsv event files, or JSON Lines.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file of weights to write.")],
    parser: Parser = defaults.PARSER,
    texts: Annotated[
        list[Path] | None, typer.Option(help="JSON Lines with the texts of labels that have none.")
    ] = None,
) -> None:
    """Train the bundled classifier that tells whether an event happened."""
    from narrative_spacy.extraction.realis import training
    from narrative_spacy.outputs.files import check_file, output_file
    from narrative_spacy.outputs.kinds import REALIS_WEIGHTS

    check_file(output, REALIS_WEIGHTS)
    classifier = training.train_realis(events, parser, texts or ())
    with output_file(output, REALIS_WEIGHTS) as path:
        classifier.save(path)
    typer.echo(f"{output}: {len(classifier.weights):,} weights")


def train_coreferee(
    litbank: Annotated[Path, typer.Argument(help="A folder of CoNLL files with coreference.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    parser: Parser = "en_core_web_trf",
    seed: Annotated[int, typer.Option(help="The random seed.")] = 0,
) -> None:
    """Train coreferee's network on LitBank, as parsed by the given parser.

    The network is coreferee's ensemble of five over coreferee's features. It takes no word vectors,
    and its first layer has 128 units rather than 639. Any mention of the right entity is a right
    answer, not only the nearest. LitBank does not mark things, so it learns from he, she and they,
    and applies the same preferences to "it".
    """
    import spacy
    from tqdm import tqdm

    from narrative_spacy.coref.coreferee.training import train
    from narrative_spacy.coref.coreferee.weights import FILE
    from narrative_spacy.coref.training.corpora import read_folder
    from narrative_spacy.coref.training.datasets import unparsed_doc
    from narrative_spacy.outputs.files import check_folder, new_folder

    check_folder(output, FILE)
    texts = read_folder(litbank)
    nlp = spacy.blank("en")
    nlp.add_pipe("narrative_parser", config={"pipeline": parser, "entities": True})
    parsed = (
        (nlp(unparsed_doc(nlp, text)), text)
        for text in tqdm(texts, "parsing", unit="text", disable=None)
    )
    weights = train(parsed, seed=seed)
    with new_folder(output, FILE) as folder:
        weights.save(folder)
    print(f"{output}: coreferee weights from {len(texts)} texts parsed by {parser}")
