import json

import pytest

from narrative_spacy.texts.language import foreign_language

FRENCH = (
    "Marie est entrée dans le restaurant. Elle a commandé une soupe, puis elle a payé le serveur."
)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (FRENCH, "fr"),
        (
            "Der Müller ging in die Stadt und kaufte ein Pferd. Dann ritt er nach Hause zurück.",
            "de",
        ),
        (
            "Мельник пошёл в город и купил лошадь. Потом он вернулся домой и лёг спать до утра.",
            "ru",
        ),
        (
            "むかしむかし、ある所におじいさんとおばあさんが住んでいました。山へ柴刈りに行きました。",
            "ja",
        ),
    ],
)
def test_a_foreign_text_is_known(text, code):
    assert foreign_language(text) == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Voilà. Marie paid.",
        "Zoë ordered soufflé. François cooked. Renée paid. José left. Amélie sang. Björn danced.",
        "Whan that Aprille with his shoures soote, The droghte of March hath perced to the roote",
        "Den Brer Rabbit he up en tuck'n run ter de house, en Brer Fox he foller atter 'im, sezee.",
        "Wee, sleekit, cowrin, tim'rous beastie, O, what a panic's in thy breastie! Thou need na",
        "Ah dinnae ken whit ye're oan aboot, said Rab. He gaed hame tae his wife an bairns.",
        f'"{FRENCH}" said the waiter, and he took their plates.',
    ],
)
def test_short_dialect_and_archaic_english_pass(text):
    assert foreign_language(text) is None


def test_a_foreign_record_is_a_failure(read):
    lines = "\n".join(json.dumps({"id": 1, "text": text}) for text in (FRENCH, "Hi."))
    assert read("a.jsonl", lines) == ["1: not English (its language looks like 'fr')", ("1", "Hi.")]


def test_short_english_with_foreign_names_is_read(text_of, sample):
    assert text_of("a.txt", sample("foreign-names.txt")).endswith("He smiled at her.\n")


@pytest.mark.parametrize(
    "names",
    [
        ("Łukasz Wałęsa", "Małgorzata Szczepańska", "Łódź"),
        ("Þórður Guðmundsson", "Sigríður Jónsdóttir", "Ísafjörður"),
        ("Наталья Ростова", "Андрей Болконский", "Москва"),
    ],
)
def test_names_do_not_decide_the_language(names):
    text = "{0} visited {1} in {2}. {1} hugged {0}. Later {0} left {2} by train."
    assert foreign_language(text.format(*names)) is None
