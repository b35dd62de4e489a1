"""The text of a Word file. mammoth reads it, after the few edits that it has no option for."""

import io
import re
import zipfile
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from narrative_spacy.texts.archives import open_package
from narrative_spacy.texts.markup import html_text

_STYLE_MAP = """
br[type='page'] => br:fresh
br[type='column'] => br:fresh
p[style-name^='toc '] => !
r[style-name='footnote reference'] => !
r[style-name='endnote reference'] => !
"""
"""In mammoth's notation, where "!" leaves the text out. "toc" is the table of contents."""
_READ_AS = {
    **dict.fromkeys(["fldSimple", "dir", "bdo", "ruby", "rubyBase"], "smartTag"),
    "cr": "br",
    "ptab": "tab",
    **dict.fromkeys(["footnoteReference", "endnoteReference"], "del"),
}
"""Elements to rename. mammoth keeps the text in a smartTag, and drops a del or an unknown one."""
_BODY_PART = re.compile(r"word/document\d*\.xml")
_STYLES_PART = "word/styles.xml"
_OFF = ("0", "false", "off")
_BODY_TEXT_LEVEL = "9"


def docx_text(data: bytes) -> str:
    """Return the body with tracked changes accepted, and without hidden text and notes."""
    import mammoth

    page = mammoth.convert_to_html(
        _edited_package(data),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
        external_file_access=False,
    )
    return html_text(page.value)


def _edited_package(data: bytes) -> io.BytesIO:
    """Return a copy of the file's XML parts, in which the body has been edited."""
    edited = io.BytesIO()
    with open_package(data) as package, zipfile.ZipFile(edited, "w") as copy:
        styles = _styles(package)
        for name in package.namelist():
            if _BODY_PART.fullmatch(name):
                copy.writestr(name, _edited_body(package.read(name), styles))
            elif name.endswith((".xml", ".rels")):
                copy.writestr(name, package.read(name))
    return edited


def _styles(package: zipfile.ZipFile) -> dict[str, Element]:
    """Return the definition of each style, by its id."""
    if _STYLES_PART not in package.namelist():
        return {}
    root = ElementTree.fromstring(package.read(_STYLES_PART))
    return {style.get(f"{_namespace(root)}styleId", ""): style for style in root}


def _edited_body(xml: bytes, styles: dict[str, Element]) -> bytes:
    root = ElementTree.fromstring(xml)
    w = _namespace(root)
    for paragraph in root.iter(f"{w}p"):
        style = _with_bases(styles, _value(paragraph, "{*}pPr/{*}pStyle"))
        for run in paragraph.iter(f"{w}r"):
            run_style = _with_bases(styles, _value(run, "{*}rPr/{*}rStyle"))
            if _first_value([run, *run_style, *style], "{*}rPr/{*}vanish") not in (None, *_OFF):
                run.tag = f"{w}del"
        level = _first_value([paragraph, *style], "{*}pPr/{*}outlineLvl")
        if level not in (None, _BODY_TEXT_LEVEL):
            # mammoth knows a heading only by its style's name, and reads the first style given.
            paragraph.findall(f"{w}pPr")[0].insert(0, Element(f"{w}pStyle", {f"{w}val": "Heading"}))
    for old, new in _READ_AS.items():
        for element in root.iter(w + old):
            element.tag = w + new
    return ElementTree.tostring(root, "utf-8")


def _with_bases(styles: dict[str, Element], style_id: str | None) -> list[Element]:
    """Return a style, followed by those that it is based on."""
    found: list[Element] = []
    while style_id and style_id in styles and styles[style_id] not in found:
        found.append(styles[style_id])
        style_id = _value(found[-1], "{*}basedOn")
    return found


def _first_value(owners: list[Element], path: str) -> str | None:
    """Return a property from the first owner that sets it: direct formatting overrides styles."""
    values = (_value(owner, path) for owner in owners)
    return next((value for value in values if value is not None), None)


def _value(owner: Element, path: str) -> str | None:
    """Return the value of the property at `path`: "" if it has none, and None if it is absent."""
    element = owner.find(path)
    return None if element is None else element.get(f"{_namespace(element)}val", "")


def _namespace(element: Element) -> str:
    """Return the "{uri}" of an element's name, which differs in Word's strict format."""
    return element.tag[: element.tag.find("}") + 1]
