"""Imports point one way, and start-up loads only what a command needs."""

import ast
import subprocess
import sys

import pytest

from narrative_spacy import ScriptModel

HEAVY = {"spacy", "numba", "scipy", "torch", "matplotlib", "pyarrow", "ray"}


def loaded(code):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    done = subprocess.run([sys.executable, "-c", report + code], capture_output=True, check=True)
    return set(done.stderr.decode().split())


def command(*arguments):
    return loaded(f"from narrative_spacy.cli.app import app; app({list(map(str, arguments))})")


def test_help_loads_nothing_heavy():
    assert command("--help") & (HEAVY | {"numpy"}) == set()


def test_evaluate_needs_no_spacy(tmp_path):
    ScriptModel.train([[("a", "nsubj"), ("b", "nsubj")]], rankers=["bigram"]).save(tmp_path / "m")
    (tmp_path / "test.txt").write_text("a->nsubj b->nsubj\n")
    assert "spacy" not in command("evaluate", tmp_path / "m", tmp_path / "test.txt")


def test_predict_needs_no_compiler(root):
    assert command("predict", root / "data/samples/restaurant.txt") & {"numba", "pyarrow"} == set()


def test_a_blank_pipeline_loads_only_the_factories():
    ours = {name for name in loaded("import spacy; spacy.blank('en')") if "narrative_spacy" in name}
    assert "narrative_spacy.components.factories" in ours
    assert len(ours) <= 7, ours


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    named = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return named + [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]


@pytest.mark.parametrize(
    ("layers", "barred"),
    [
        (
            "parsing coref extraction model rankers evaluation corpus grid induction display",
            "cli components",
        ),
        ("parsing coref", "extraction model rankers evaluation corpus display"),
        ("model rankers evaluation", "spacy parsing coref extraction display"),
    ],
)
def test_imports_point_one_way(root, layers, barred):
    wrong = [
        (path.name, name)
        for layer in layers.split()
        for path in (root / "narrative_spacy" / layer).rglob("*.py")
        for name in imports(path)
        if name.removeprefix("narrative_spacy.").split(".")[0] in barred.split()
    ]
    assert wrong == []
