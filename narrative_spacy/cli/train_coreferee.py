"""`narrative-spacy train-coreferee`."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli import options


def train_coreferee(
    litbank: Annotated[Path, typer.Argument(help="A folder of CoNLL files with coreference.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    parser: options.Parser = "en_core_web_trf",
    seed: int = 0,
) -> None:
    """Train coreferee's network on LitBank, as parsed by the given parser."""
    import spacy
    from spacy.tokens import Doc
    from tqdm import tqdm

    from narrative_spacy.atomic import check_replaceable, new_folder
    from narrative_spacy.coref.coreferee.training import train
    from narrative_spacy.coref.coreferee.weights import FILE
    from narrative_spacy.coref.training.corpora import read_folder

    check_replaceable(output, FILE)
    texts = read_folder(litbank)
    nlp = spacy.blank("en")
    nlp.add_pipe("narrative_parser", config={"pipeline": parser, "entities": True})
    parsed = (
        (nlp(Doc(nlp.vocab, text.words, text.spaces, sent_starts=list(text.sent_starts))), text)
        for text in tqdm(texts, "parsing", unit="text", disable=None)
    )
    weights = train(parsed, seed=seed)
    with new_folder(output, FILE) as folder:
        weights.save(folder)
    print(f"{output}: coreferee weights from {len(texts)} texts parsed by {parser}")
