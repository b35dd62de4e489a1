import pytest
from hypothesis import settings

import narrative_spacy

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    """The default pipeline. Tests share it, so they leave it as it is."""
    return narrative_spacy.load()


@pytest.fixture(scope="session")
def trf_nlp():
    return narrative_spacy.load(parser="en_core_web_trf", coref="coreferee")
