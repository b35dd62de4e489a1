import json

from tests.accuracy.golden import GOLDEN, extraction


def test_the_extraction_changes_only_with_its_version():
    """Otherwise a user's folder would mix the chains of two versions. See golden.py."""
    assert extraction() == list(map(json.loads, GOLDEN.read_text("utf-8").splitlines()))
