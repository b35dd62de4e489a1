"""MkDocs hooks that give the site the repository's layout, and the commands' help."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parent.parent
OUTSIDE_DOCS = ["README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "data/tellings/README.md"]
COMMANDS_MARK = "<!-- commands -->"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Put each file at its path in the repository, so that a link works here as on GitHub."""
    own = [file for file in files if file.src_dir == config.docs_dir]
    for file in own:
        files.remove(file)
    inside = [f"docs/{file.src_uri}" for file in own if file.inclusion.is_included()]
    for path in [*inside, *OUTSIDE_DOCS]:
        files.append(File(path, str(ROOT), config.site_dir, config.use_directory_urls))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    """The page, with the commands' help in place of `COMMANDS_MARK`."""
    if COMMANDS_MARK not in markdown:
        return markdown
    return markdown.replace(COMMANDS_MARK, commands_help())


def commands_help() -> str:
    """Typer's own Markdown for each command, under third-level headings."""
    command = [sys.executable, "-m", "typer", "narrative_spacy.cli.app", "utils", "docs"]
    text = subprocess.check_output([*command, "--name", "narrative-spacy"], cwd=ROOT, text=True)
    commands = text[text.index("\n## ") :].replace("___", "`___`")
    return re.sub(r"^## `narrative-spacy ", "### `", commands, flags=re.MULTILINE)
