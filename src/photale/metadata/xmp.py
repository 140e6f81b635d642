"""XMP packets, and which of their words are a person's."""

import logging
import re
from collections.abc import Iterable

from pikepdf.models.metadata import XMP_SCHEMA, XmpDocument

DESCRIPTION = "{http://purl.org/dc/elements/1.1/}description"
ALT_TEXT = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}AltTextAccessibility"
# The caption that Photale last wrote. Text that differs from it is a person's.
OURS = "{urn:photale:xmp:1.0/}Caption"

logging.getLogger("pikepdf").addHandler(logging.NullHandler())  # or it prints a traceback for each repair
XmpDocument.register_xml_namespace("http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/", "Iptc4xmpCore")
XmpDocument.register_xml_namespace("http://ns.adobe.com/exif/1.0/", "exif")
XmpDocument.register_xml_namespace("http://ns.adobe.com/tiff/1.0/", "tiff")
XmpDocument.register_xml_namespace("urn:photale:xmp:1.0/", "photale")
XMP_SCHEMA[ALT_TEXT] = XMP_SCHEMA[DESCRIPTION]  # a text in several languages, of which we set only the default

# What cameras, phones and apps fill in by themselves.
_BOILERPLATE = re.compile(
    r"""(olympus|sony|samsung|minolta|konica\ minolta|sanyo|kodak|ge|benq)
    \ (digital\ (still\ )?camera|dsc|csc|camera\ pictures)
    | digital\ (still\ )?camera | <\ ?(samsung|digimax|kenox|vluu)\b.*> | exif_jpeg_\w+ | lead\ technologies\ inc.*
    | dcim[\\/]\S+ | (img|dsc[fn]?|dji|pxl|gopr|pict|p)[_-]?\d[\d_-]*(\.\w+)? | picasa | screenshot | default | untitled
    | (processed|created|made|edited)\ with\ (vsco\w*|gimp|snapseed|moldiv)(\ with\ \w+\ preset)?\.?
    | maker:.*,date:.*
    | (?-i:dav|cof|sdr|mde|hdr|rhdr|hdrpl|ptr|rpt|rbt|btr|bty|btf|fbt|nor|oznor|ozedf|edf|smart|smacap_\w+|mmexport\d+)
    | [\x00-\x20?_.-]*""",
    re.IGNORECASE | re.VERBOSE,
)


def text_of(document: XmpDocument, name: str) -> str:
    value = document.get(name) or ""
    return value if isinstance(value, str) else " ".join(filter(None, value))


def by_a_person(texts: Iterable[str], documents: Iterable[XmpDocument]) -> str | None:
    """The first text that is neither boilerplate nor a caption that one of the documents marks as ours."""
    ours = {text_of(document, OURS) for document in documents}
    return next((text for text in texts if text.strip() not in ours and not _BOILERPLATE.fullmatch(text.strip())), None)
