"""The words of Word, RTF and EPUB files, as paragraphs parted by blank lines."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_FILE_BYTES, decode
from narrative_spacy.texts.markup import html_text

_LINK_TARGET = re.compile(r'HYPERLINK\s+(?:\\\\l\s+)?"[^"]*"')


def open_package(data: bytes) -> zipfile.ZipFile:
    """The zip archive that a .docx, .xlsx or .epub file is."""
    package = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in package.infolist()) > MAX_FILE_BYTES:
        raise NarrativeError(f"unpacks to more than the limit of {MAX_FILE_BYTES:,} bytes")
    return package


def docx_text(data: bytes) -> str:
    import mammoth

    open_package(data).close()
    page = mammoth.convert_to_html(
        io.BytesIO(data), convert_image=lambda image: [], external_file_access=False
    )
    return html_text(page.value)


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # RTF names its own code page. TextEdit ends the file with NUL, and a link would show its URL.
    source = _LINK_TARGET.sub("", decode(data.rstrip(b"\0")))
    text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # emoji are pairs
    return "\n\n".join(filter(None, map(str.strip, text.split("\n"))))


def epub_text(data: bytes) -> str:
    """The pages of the book's spine, which is its reading order."""
    with open_package(data) as book:
        container = ElementTree.fromstring(book.read("META-INF/container.xml"))
        root = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(book.read(root))
        files = {item.get("id"): item.attrib["href"] for item in package.iterfind(".//{*}item")}
        spine = dict.fromkeys(files[ref.get("idref")] for ref in package.iterfind(".//{*}itemref"))
        names = [posixpath.normpath(posixpath.join(root, "..", unquote(href))) for href in spine]
        if _encrypted(book).intersection(names):
            raise NarrativeError("the book is encrypted (DRM)")
        return "\n\n".join(filter(None, (html_text(decode(book.read(name))) for name in names)))


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = ElementTree.fromstring(book.read("META-INF/encryption.xml"))
    return {unquote(item.get("URI", "")) for item in listing.iterfind(".//{*}CipherReference")}
