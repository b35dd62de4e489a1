import sys

import pytest

from narrative_spacy.display.terminal import MORE, print_document


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(doc, *, terminal=False, **options):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        monkeypatch.setenv("TERM", "dumb")
        print_document(doc, **options)
        return capsys.readouterr().out

    return show


def test_piped_lines_each_name_their_chain(shown, meal):
    assert [" ".join(line.split()) for line in shown(meal, ranks=True).splitlines()] == [
        "Nina: gap? pays",
        "",
        "Nina: orders, ___, eats",
        "Nina: gap 1. pay/nsubj -1.50 from orders + eats +0.25",
        "",
        "soup: is ordered",
        "Left out: the predictions of 1 minor chain. --all shows them.",
    ]
    assert "soup: next  1. pay/nsubj" in shown(meal, everything=True)


def test_three_guesses_in_plain_words_come_first(shown, make_doc):
    doc = make_doc(["Al", "order"], ("Al", [(0, 1)], [(1, "nsubj")], [(1, None, None)]))
    rows = [["pay", "nsubj", 0.4, [], None, "bill"], ["seat", "dobj", 0.3, []]]
    rows += [["leave", "nsubj", 0.2, []], ["run", "nsubj", 0.1, []]]
    doc.user_data["._.", "narrative", None, None]["predictions"]["clozes"][0]["candidates"] = rows
    lines = ["Al: next? pays bill, is seated, leaves", "", "Al: orders", MORE]
    assert shown(doc).splitlines() == lines


def test_a_terminal_gets_the_main_chains_and_what_is_left_out(shown, crowd):
    assert "evidence\n" not in shown(crowd, terminal=True)
    text = shown(crowd, terminal=True, ranks=True)
    assert "\n\np29  30 events, 1 mention\n(18 events) > is v18ed > " in text
    assert text.count("evidence") == 7
    assert "Left out: 23 chains (p22, p21," in text
    text = shown(crowd, terminal=True, everything=True)
    assert text.count("evidence") == 30 and "Left out" not in text and "events)" not in text


def test_every_typed_gap_is_shown(shown, make_doc):
    chains = [(f"p{n}", [(n, n + 1)], [], [(0, 9, "nsubj"), (0, 10, "dobj")]) for n in range(9)]
    text = shown(make_doc(["p"] * 9 + ["___"] * 2, *chains))
    assert text.count(": ___, is ___") == text.count(": gap 2? ") == 9


@pytest.mark.parametrize("terminal", [False, True])
def test_the_text_stays_text(shown, make_doc, terminal):
    name = "[red]A[/x] :smile:\x1b[2J\u202e\nB"
    doc = make_doc(["A", "\x07[/b]"], (name, [(0, 1)], [(1, "nsubj")], [(1, None, None)]))
    text = shown(doc, terminal=terminal)
    assert "[red]A[/x] :smile:?[2J? B" in text and "?[/b]s" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("terminal", [False, True])
def test_no_predictions_or_no_events(shown, make_doc, terminal):
    doc = make_doc(["Al", "run"], ("Al", [(0, 1)], [(1, "nsubj")], []))
    assert "runs" in shown(doc, terminal=terminal)
    assert shown(make_doc([]), terminal=terminal) == "No events found.\n"
