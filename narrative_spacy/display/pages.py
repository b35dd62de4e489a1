"""HTML and SVG from the Jinja templates beside this file. Every value is escaped."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from narrative_spacy.outputs.text import counted

# Okabe and Ito's colours, which can be told apart with the common kinds of colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#c7b800")


class Html(str):
    """A string that Jupyter shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


def fill(template: str, **values: Any) -> Html:
    """The template of this name, rendered with `values`."""
    return Html(_environment().get_template(template).render(values))


@cache
def inline_script(names: tuple[str, ...]) -> dict[str, str]:
    """These files as one `script`, and the `script_hash` by which a page allows it and no other."""
    script = "\n".join((files(__package__) / "templates" / n).read_text("utf-8") for n in names)
    return {"script": script, "script_hash": b64encode(sha256(script.encode()).digest()).decode()}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["counted"] = counted
    return environment
