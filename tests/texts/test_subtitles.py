"""SubRip and WebVTT files."""

import pytest


def srt(*cues, silence=0):
    times = (
        f"00:{n * silence:02}:{n:02},000 --> 00:{n * silence:02}:{n + 1:02},000" for n in range(9)
    )
    return "".join(f"{n}\n{next(times)}\n{cue}\n\n" for n, cue in enumerate(cues, 1))


@pytest.mark.parametrize("name", ["film.srt", "film.txt"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_sentence_runs_over_cues(text_of, sample, name, line_end):
    data = b"\xef\xbb\xbf" + sample("sentence-over-two-cues.srt").replace(b"\n", line_end)
    assert text_of(name, data) == "Tessa opened the safe and took the deeds. She burned them."


def test_voices_are_speakers(nlp, text_of, sample):
    doc = nlp(text_of("talk.vtt", sample("two-voices.vtt")))
    assert [(quote.speaker.name, quote.span.text) for quote in doc._.quotes] == [
        ("Noor", "I fixed the tap."),
        ("Glenn", "I mopped the floor."),
    ]


def test_comments_and_the_names_of_cues_are_left_out(text_of):
    cue = "a7-{0}\n00:0{0}.000 --> 00:0{0}.900 align:start\n<v.loud Holt, Ann>{1}</v>\n\n"
    data = "WEBVTT\n\n" + cue.format(1, "I sold") + "NOTE check\n\n" + cue.format(2, "A &amp; B.")
    assert text_of("talk.vtt", data) == "Ann Holt: I sold A & B."


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (srt("{\\an8}<i>I ran</i>", "[door slams]", "(SIGHS)", "home."), "I ran home."),
        (srt("- Who?\n- Me."), "Who?\n\nMe."),
        (srt("Ann: I ran", "Ann: home.", "Tom: Why?"), "Ann: I ran home.\n\nTom: Why?"),
        (srt("I ran", "I ran\nhome."), "I ran home."),
        (srt("I ran", "home.", "It rained.", silence=1), "I ran home.\n\nIt rained."),
    ],
)
def test_lines_become_paragraphs(text_of, data, text):
    assert text_of("film.srt", data) == text


def test_a_file_without_cues_is_refused(read):
    [failure] = read("film.srt", "Tessa opened the safe.")
    assert "no subtitles" in failure
