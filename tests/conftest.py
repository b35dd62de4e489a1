import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import narrative_spacy

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

NEEDS = {
    "trf": (lambda: find_spec("en_core_web_trf"), "run `make setup-trf`"),
    "ray": (lambda: find_spec("ray"), "run `make setup-ray`"),
    "browser": (lambda: shutil.which("chromium"), "install Chromium"),
}


def pytest_runtest_setup(item):
    """A test is skipped for want of an optional tool, except in CI."""
    for marker, (is_there, remedy) in NEEDS.items():
        if item.get_closest_marker(marker) and not os.environ.get("CI") and not is_there():
            pytest.skip(remedy)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    """The default pipeline. Tests share it, so they leave it as it is."""
    return narrative_spacy.load()


@pytest.fixture(scope="session")
def trf_nlp():
    return narrative_spacy.load(parser="en_core_web_trf", coref="coreferee")


@pytest.fixture(scope="session")
def transformer_nlp():
    """The transformer resolver after the default parser."""
    return narrative_spacy.load(coref="transformer", model=None)
