"""Run each page's Python blocks in order. A text block right after one is what it must print."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(
    r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE
)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/tellings").symlink_to(ROOT / "data/tellings")
    names = {"__name__": "example"}
    for code, output in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(code, page.name, "exec"), names)
        printed = capsys.readouterr().out
        assert not output or printed.split() == output.split(), printed


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """What GitHub makes of the headings. A repeated one is numbered from its second use."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    slugs = Counter(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)
    return {*slugs, *(f"{slug}-{n}" for slug, count in slugs.items() for n in range(1, count))}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_missing_page_or_anchor_is_a_broken_link(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `Doc`'s use\n## Run\n## Run\n```sh\n# comment\n```\n"
        "[.](#the-docs-use) [.](a.md#run-1) [.](a.md#run-2) [.](#comment) [.](b.md)\n"
    )
    assert list(broken_links(page)) == ["a.md#run-2", "#comment", "b.md"]
