"""Floors for induced scripts. Each lies a little under today's score.

routines.txt holds ten model-written tellings each of three situations. There, `{step}` follows a
verb and is its model-labelled step. The tellings are few and plain. They show that a change has
broken something, and are no benchmark.
"""

import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from narrative_spacy import extract, induce_scripts, read_events

LABEL = re.compile(r"\{(\w+)\}")
FLOORS = {"blood": 0.7, "vote": 0.76, "pumpkin": 0.84}


def read_tellings():
    """The texts by id, and by situation the step of each (id, offset of a verb's end)."""
    content = Path(__file__).with_name("routines.txt").read_text("utf-8")
    texts, gold = {}, {name: {} for name in FLOORS}
    for doc_id, marked in re.findall(r"^=== (\S+)\n(.*)", content, flags=re.MULTILINE):
        texts[doc_id] = LABEL.sub("", marked)
        for label in LABEL.finditer(marked):
            end = len(LABEL.sub("", marked[: label.start()]))
            gold[doc_id.partition("-")[0]][doc_id, end] = label[1]
    return texts, gold


TEXTS, GOLD = read_tellings()


def verbs_of(step):
    return [(instance.doc_id, instance.end) for instance in step.instances]


def overlaps(script, gold):
    """(gold steps, induced steps) how many verbs they share. Gold steps are in order of telling."""
    found = [Counter(map(gold.get, verbs_of(step))) for step in script.steps]
    return np.array([[step[name] for step in found] for name in dict.fromkeys(gold.values())])


def script_of(scripts, situation):
    return max(scripts, key=lambda script: overlaps(script, GOLD[situation]).sum())


def f1(script, gold):
    """Over verbs, with the steps paired one to one so that the most verbs agree."""
    shared = overlaps(script, gold)
    agreeing = shared[linear_sum_assignment(shared, maximize=True)].sum()
    return 2 * agreeing / (len(gold) + sum(len(step.instances) for step in script.steps))


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routines")
    lines = [json.dumps({"id": doc_id, "text": text}) for doc_id, text in TEXTS.items()]
    (folder / "tellings.jsonl").write_text("\n".join(lines))
    extract(folder / "tellings.jsonl", folder / "chains", workers=1)
    return read_events(folder / "chains")


@pytest.fixture(scope="module")
def scripts(events):
    return induce_scripts(events)


def test_each_situation_is_one_script_with_all_its_tellings(scripts):
    found = [{at.doc_id for step in script.steps for at in step.instances} for script in scripts]
    expected = [{doc_id for doc_id, _ in gold} for gold in GOLD.values()]
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))


@pytest.mark.parametrize("situation", FLOORS)
def test_steps(scripts, situation):
    assert f1(script_of(scripts, situation), GOLD[situation]) >= FLOORS[situation]


@pytest.mark.parametrize("situation", FLOORS)
def test_order(scripts, situation):
    gold, script = GOLD[situation], script_of(scripts, situation)
    in_order = sorted(gold)
    before = Counter((gold[a], gold[b]) for a, b in combinations(in_order, 2) if a[0] == b[0])
    names = [Counter(map(gold.get, verbs_of(step))).most_common(1)[0][0] for step in script.steps]
    right = [before[a, b] >= before[b, a] for a, b in combinations(filter(None, names), 2)]
    assert np.mean(right) >= 0.95


@pytest.mark.parametrize(
    ("situation", "roles"),
    [
        ("blood", {"narrator", "nurse", "needle", "arm"}),
        ("vote", {"narrator", "ballot", "booth"}),
        ("pumpkin", {"narrator", "pumpkin", "candle"}),
    ],
)
def test_roles(scripts, situation, roles):
    assert roles <= {role.name for role in script_of(scripts, situation).roles}
