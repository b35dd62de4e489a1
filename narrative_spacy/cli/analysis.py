"""The commands that show what was learned: `rules`, `scripts`, `search` and `grid`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import ChainFiles, Json, Texts
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_file, output_file
from narrative_spacy.outputs.kinds import DRAWING, PAGE
from narrative_spacy.outputs.text import counted, printable

if TYPE_CHECKING:
    from narrative_spacy.analysis.rows import EventRows
    from narrative_spacy.analysis.scripts.script import Script

Model = Annotated[Path, typer.Argument(metavar="[MODEL]", show_default="the bundled model")]
NO_TEXT = "some passages are missing: their files have moved or changed; name them with --texts"


def rules(
    model: Model = defaults.BUNDLED_MODEL,
    about: Annotated[
        list[str] | None, typer.Option(help="An event on either side, as verb or verb/dep.")
    ] = None,
    given: Annotated[list[str] | None, typer.Option(help="An event of the antecedent.")] = None,
    then: Annotated[str | None, typer.Option(help="The consequent.")] = None,
    size: Annotated[int | None, typer.Option(min=1, help="The antecedent's size.")] = None,
    order: Annotated[
        str, typer.Option(help="telling, association, support or interest.")
    ] = "telling",
    top: Annotated[int, typer.Option(min=0, help="How many rules to show; 0 for all.")] = 20,
    as_json: Json = False,
) -> None:
    """List and search a model's association rules.

    The order "telling" is by ln lift for each event of the antecedent, with a prior count that
    marks down rare rules. Last come rules with a light or reporting verb, then those that only turn
    another round, then those with one verb in two roles. The order "association" is by support
    times ln lift.
    """
    from narrative_spacy.analysis.rules import search_rules
    from narrative_spacy.outputs.text import aligned
    from narrative_spacy.prediction.script_model import ScriptModel

    loaded = ScriptModel.load(model)
    if "arm" not in loaded.rankers:
        raise NarrativeError(f"{model}: has no rules; train it with --ranker arm")
    found = search_rules(
        loaded.rules,
        loaded.vocabulary,
        about=about or (),
        given=given or (),
        then=then,
        size=size,
        order=order,
        top=top,
    )
    if as_json:
        typer.echo(json.dumps([asdict(rule) for rule in found]))
    elif found:
        rows = [
            [str(rule), f"{rule.support:,}", f"{rule.interest:.2g}", _lift(rule.lift)]
            for rule in found
        ]
        typer.echo(aligned([["rule", "support", "interest", "lift"], *rows]))
    else:
        typer.echo("no rule matches", err=True)


def _lift(lift: float) -> str:
    """The lift as text, with an exponent if it is very large."""
    return f"{lift:.1f}" if lift < 1e5 else f"{lift:.1e}"


def scripts(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[CHAINS... | MODEL]", show_default="the bundled model"),
    ] = None,
    about: Annotated[
        list[str] | None,
        typer.Option(help="An event that each script holds, as verb or verb/dep. Up to four."),
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many scripts to show; 0 for all.")] = 30,
    size: Annotated[
        int | None,
        typer.Option(
            help="The most steps in a script: 3 to 50, or to 20 from a model.",
            show_default="25, or 7 from a model",
        ),
    ] = None,
    as_json: Json = False,
    svg: Annotated[Path | None, typer.Option(help="Also draw the graphs in this file.")] = None,
    html: Annotated[
        Path | None, typer.Option(help="Also write a page of the graphs and their passages.")
    ] = None,
    texts: Texts = None,
) -> None:
    """Induce scripts: the situations that recur, with their roles and their steps in order."""
    from narrative_spacy.analysis.scripts.induce import induce_scripts
    from narrative_spacy.display.findings import script_lines, script_record

    _check_script_outputs(svg, html)
    source = _script_source(inputs or [defaults.BUNDLED_MODEL], texts)
    found = induce_scripts(source, about=about or (), top=top, size=size)
    if svg and found:
        _write_drawing(svg, found)
    if html and found:
        _write_page(html, found, inputs)
    for line in [json.dumps(list(map(script_record, found)))] if as_json else script_lines(found):
        typer.echo(line)
    if not found:
        typer.echo("no script found: no three such events meet more often than by chance", err=True)


def _check_script_outputs(svg: Path | None, html: Path | None) -> None:
    for target, kind in (svg, DRAWING), (html, PAGE):
        if target:
            check_file(target, kind)
    if svg and html and svg.resolve() == html.resolve():
        raise NarrativeError(f"{svg}: --svg and --html need two files")


def _script_source(paths: list[Path], texts: list[str] | None) -> "Path | EventRows":
    """The folder of the model among `paths`, or else the events of these chain files."""
    from narrative_spacy.analysis.scripts.induce import is_model

    if model := next(filter(is_model, paths), None):
        if len(paths) > 1 or texts:
            raise NarrativeError(f"{model}: is a model, which takes no other input and no --texts")
        return model
    from narrative_spacy.analysis.rows import read_events

    return read_events(paths, texts=texts)


def _write_drawing(output: Path, found: list["Script"]) -> None:
    from narrative_spacy.display.script_graphs import draw_scripts

    with output_file(output, DRAWING) as path:
        path.write_text(draw_scripts(found), encoding="utf-8")


def _write_page(output: Path, found: list["Script"], inputs: list[Path] | None) -> None:
    from narrative_spacy.display.script_graphs import scripts_page

    names = dict.fromkeys(path.resolve().name for path in inputs or ())
    title = f"Scripts of {', '.join(names) or 'the bundled model'}"
    with output_file(output, PAGE) as path:
        path.write_text(scripts_page(found, printable(title)), "utf-8", errors="replace")
    instances = (at for script in found for step in script.steps for at in step.instances)
    if any(instance.passage is None for instance in instances):
        typer.echo(NO_TEXT, err=True)


def search(
    chains: ChainFiles,
    pattern: Annotated[str, typer.Argument(help="Such as 'steal > (catch|arrest)/dobj'.")],
    within: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Each event is among this many of the character's next verbs.",
            show_default="any distance",
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Only events this likely to be in the right chain.")
    ] = 0,
    top: Annotated[int, typer.Option(min=0, help="How many hits to show; 0 for all.")] = 0,
    as_json: Json = False,
    texts: Texts = None,
) -> None:
    """Find the characters who go through a pattern of events, and the passages that tell it.

    Each hit is a line with tabs between the document, the character, the events with their verbs'
    character offsets, and the passage.
    """
    from narrative_spacy.analysis.patterns import parse_pattern
    from narrative_spacy.analysis.rows import read_events
    from narrative_spacy.analysis.search import search as find_hits
    from narrative_spacy.display.findings import hit_line, hit_record

    parse_pattern(pattern)  # to refuse a bad pattern before the chains are read
    events = read_events(chains, texts=texts)
    hits = find_hits(events, pattern, within=within, min_confidence=min_confidence)
    shown = hits[: top or None]
    for line in [json.dumps(list(map(hit_record, shown)))] if as_json else map(hit_line, shown):
        typer.echo(line)
    if any(hit.starts and hit.passage is None for hit in shown):
        typer.echo(NO_TEXT, err=True)
    documents = counted(len({(hit.source, hit.doc_id) for hit in hits}), "document")
    typer.echo(f"{counted(len(hits), 'hit')} in {documents}", err=True)


HELD_OUT = "a tenth of the documents of CHAINS"


def grid(
    chains: ChainFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for report.html and report.json.")
    ] = Path("report"),
    dev: Annotated[
        list[Path] | None, typer.Option(help="Development chains.", show_default=HELD_OUT)
    ] = None,
    test: Annotated[
        list[Path] | None, typer.Option(help="Test chains.", show_default=HELD_OUT)
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(help="jans, belyy or learned. Repeat for several.", show_default="all three"),
    ] = None,
    title: Annotated[str, typer.Option(help="The report's heading.")] = "Script induction results",
    corpus: Annotated[
        str | None, typer.Option(help="The corpus's name in the report.", show_default="its path")
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="The most tests that a model gets.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="For the split, sample and intervals.")] = 0,
    as_json: Json = False,
) -> None:
    """Run both papers' experiments, print the tables, and write a report with plots.

    So that the report can be cited, it names the corpus, the pipeline that extracted it, this
    package's version and the seed. Development and test documents that repeat training ones are
    left out and counted. Training the learned ranker is most of the time.
    """
    from narrative_spacy.reproduce.report import EXPERIMENTS, HTML, JSON, write_report
    from narrative_spacy.reproduce.tables import markdown

    options: Any = {"only": only or EXPERIMENTS, "title": title, "sample": sample, "seed": seed}
    report, new = write_report(
        chains, output, dev=dev or (), test=test or (), corpus=corpus, **options
    )
    typer.echo(json.dumps(report, indent=1) if as_json else markdown(report))
    if new and "jans" in report:
        typer.echo(f"The 27 combinations took {report['jans']['seconds']:.1f} s.", err=True)
    state = "Wrote" if new else "Up to date:"
    typer.echo(f"{state} {output / HTML} and {output / JSON}", err=True)
