"""Imports point one way, and start-up loads only what a command needs."""

import ast
import pydoc
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import narrative_spacy
from narrative_spacy import ScriptModel

HEAVY = {"spacy", "numba", "scipy", "torch", "matplotlib", "pyarrow", "ray", "sklearn", "networkx"}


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


def test_search_and_a_models_scripts_load_only_their_own_libraries(tmp_path):
    (tmp_path / "c.txt").write_text("a->nsubj b->nsubj\n")
    assert command("search", tmp_path / "c.txt", "a > b") & HEAVY == {"pyarrow"}
    assert command("scripts", "--top", 1) & HEAVY == {"scipy", "networkx"}


def test_predict_needs_no_compiler(root):
    assert command("predict", root / "data/samples/restaurant.txt") & {"numba", "pyarrow"} == set()


def test_a_blank_pipeline_loads_only_the_factories():
    ours = {name for name in loaded("import spacy; spacy.blank('en')") if "narrative_spacy" in name}
    assert "narrative_spacy.components.factories" in ours
    assert len(ours) <= 7, ours


LAYERS = """
    errors defaults outputs networks english texts parsing coref extraction corpus model rankers
    prediction evaluation components jobs analysis display reproduce cli __main__
""".split()
PACKAGE = Path(narrative_spacy.__file__).parent
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """Our modules that `module` imports anywhere: in functions and for type checking too."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{module} has a relative import"
            for alias in node.names:
                name = (
                    f"{node.module}.{alias.name}"
                    if isinstance(node, ast.ImportFrom)
                    else alias.name
                )
                package, _, name = name.partition(".")
                if package == "narrative_spacy":
                    yield name if name in TREES else name.rpartition(".")[0] or "__init__"


def layer(module):
    return [*LAYERS, "__init__"].index(module.split(".")[0])


def test_imports_point_one_way():
    upward = [(m, other) for m in TREES for other in imports(m) if layer(other) > layer(m)]
    assert upward == []


def test_no_modules_import_each_other():
    assert len([*TopologicalSorter({m: set(imports(m)) for m in TREES}).static_order()]) == len(
        TREES
    )


def test_the_root_holds_no_logic():
    assert {path.stem for path in PACKAGE.glob("*.py")} == {
        "__init__",
        "__main__",
        "defaults",
        "errors",
    }


def test_no_two_classes_share_a_name():
    nodes = (node for tree in TREES.values() for node in tree.body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_two_word_lists_share_a_name():
    english = (tree for module, tree in TREES.items() if module.startswith("english."))
    assigned = (node for tree in english for node in tree.body if isinstance(node, ast.Assign))
    names = Counter(ast.unparse(node.targets[0]) for node in assigned)
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_completion_and_help_show_the_public_names():
    assert [name for name in dir(narrative_spacy) if name[0] != "_"] == sorted(
        narrative_spacy.__all__
    )
    assert "class ScriptModel" in pydoc.render_doc(narrative_spacy, renderer=pydoc.plaintext)
