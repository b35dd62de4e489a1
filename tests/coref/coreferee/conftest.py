import pickle

import pytest
import spacy
from coreferee.rules import RulesAnalyzerFactory
from coreferee.tendencies import (
    ENSEMBLE_SIZE,
    DocumentPairInfo,
    TendenciesAnalyzer,
    create_thinc_model,
    generate_feature_table,
)
from thinc.api import fix_random_seed

STORY = (
    "Tom and Ann lived by a river, and they kept a goat. When she woke, Ann gave it some bread. "
    'Tom told his brother that he would sell the boat. "He will not like it," said the brother, '
    "and he sat himself down. The boat had lost its mast. The neighbours saw the sailors, and "
    "they waved to them. It rained. A woman came to the house with her son, and she asked him "
    "to wait. He took the lamp from the table and lit it. Tom and the woman thanked him, and "
    "they left."
)


@pytest.fixture(scope="session")
def story():
    return STORY


@pytest.fixture(scope="session")
def md():
    """An ordinary pipeline."""
    return spacy.load("en_core_web_md")


@pytest.fixture(scope="session")
def stock_model(md):
    """A feature table and an untrained network, both made by coreferee."""
    doc, rules = md(STORY), RulesAnalyzerFactory.get_rules_analyzer(md)
    rules.initialize(doc)
    table = generate_feature_table([doc], md)
    pairs = DocumentPairInfo.from_doc(doc, TendenciesAnalyzer(rules, md, table), ENSEMBLE_SIZE)
    fix_random_seed(0)
    model = create_thinc_model().initialize([pairs])
    for layer in model.walk():
        for name in filter(layer.has_param, ("W", "b")):
            values = layer.get_param(name)
            values += layer.ops.xp.random.normal(0, 0.02, values.shape)
    return table, model


@pytest.fixture
def stock_package(stock_model, tmp_path):
    """That model, laid out as coreferee's released package is."""
    table, model = stock_model
    folder = tmp_path / "site" / "coreferee_model_en" / "md_3_8_0"
    folder.mkdir(parents=True)
    (folder.parent / "__init__.py").touch()
    (folder / "feature_table.bin").write_bytes(pickle.dumps(table))
    model.to_disk(folder / "model")
    return folder.parent
