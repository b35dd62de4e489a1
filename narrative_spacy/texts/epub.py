"""The text of an EPUB book."""

import posixpath
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from selectolax.lexbor import LexborHTMLParser

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.archives import open_package
from narrative_spacy.texts.headings import HEADING_MARK
from narrative_spacy.texts.markup import decode_html, html_text

_NOT_TEXT = ("image/", "audio/", "video/")


def epub_text(data: bytes) -> str:
    """Return the pages in reading order, without pictures and pages that are only linked to."""
    with open_package(data) as book:
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        root = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(book.read(root))
        names = [_member_name(root, item) for item in _reading_order(package)]
        if _encrypted_members(book).intersection(names):
            raise NarrativeError("the book is encrypted (DRM)")
        titles = _listed_titles(book, root, package)
        pages = (html_text(decode_html(book.read(name))) for name in names)
        return "\n\n".join(_with_title_marked(page, titles) for page in pages if page)


def _member_name(root: str, item: Element) -> str:
    return posixpath.normpath(posixpath.join(root, "..", unquote(item.attrib["href"])))


def _reading_order(package: Element) -> list[Element]:
    """Return the manifest's item for each page of text in the spine, once."""
    manifest = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    spine = package.findall(".//{*}itemref")
    linear = [entry for entry in spine if entry.get("linear") != "no"] or spine
    pages = []
    for entry in linear:
        item = manifest[entry.get("idref")]
        if not _is_text(item):
            item = manifest.get(item.get("fallback", ""), item)
        pages.append(item)
    return list(dict.fromkeys(filter(_is_text, pages)))


def _is_text(item: Element) -> bool:
    return not item.get("media-type", "").startswith(_NOT_TEXT)


def _encrypted_members(book: zipfile.ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = ElementTree.fromstring(book.read("META-INF/encryption.xml"))
    return {unquote(item.get("URI", "")) for item in listing.iterfind(".//{*}CipherReference")}


def _listed_titles(book: zipfile.ZipFile, root: str, package: Element) -> set[str]:
    """Return the titles in the table of contents (EPUB 2's NCX or EPUB 3's nav), case-folded."""
    titles = set()
    for item in package.iterfind(".//{*}item"):
        is_nav = "nav" in item.get("properties", "").split()
        is_ncx = item.get("media-type") == "application/x-dtbncx+xml"
        if (is_nav or is_ncx) and (name := _member_name(root, item)) in book.namelist():
            contents = LexborHTMLParser(decode_html(book.read(name)))
            titles |= {_folded(label.text()) for label in contents.css("nav a, navpoint text")}
    return titles


def _with_title_marked(page: str, titles: set[str]) -> str:
    """Mark a first paragraph that the contents list: converters often drop the heading's tag."""
    first, blank_line, rest = page.partition("\n\n")
    if _folded(first) in titles and not first.endswith(HEADING_MARK):
        return first + HEADING_MARK + blank_line + rest
    return page


def _folded(title: str) -> str:
    return " ".join(title.casefold().split())
