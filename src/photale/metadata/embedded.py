"""What a photo says about itself, gathered from its XMP, IPTC and EXIF into one XMP document."""

from contextlib import suppress
from pathlib import Path

from pikepdf.models.metadata import XmpDocument
from PIL import ExifTags, IptcImagePlugin

from photale.metadata.xmp import DESCRIPTION, by_a_person, text_of
from photale.photos.capture import capture_time
from photale.photos.reading import opened

Tag = ExifTags.Base

# digiKam shows none of these from the photo once it has a sidecar. For each: its IPTC dataset and its EXIF tag.
_TEXTS = {"dc:title": (5, None), "dc:rights": (116, Tag.Copyright), "photoshop:Headline": (105, None)}
_TEXTS |= {"photoshop:City": (90, None), "photoshop:State": (95, None), "photoshop:Country": (101, None)}
_LISTS = {"dc:creator": (80, Tag.Artist), "dc:subject": (25, None)}
_IPTC_CAPTION = 120
# In a sidecar these would override the photo's EXIF, which is more often right.
_OVERRIDING = ["tiff:Orientation", "xmp:CreateDate", "photoshop:DateCreated", "exif:DateTimeOriginal"]


def embedded(path: Path) -> XmpDocument:
    """Damaged XMP is read as far as it goes, and any other damaged block counts as absent."""
    document, exif, iptc = XmpDocument(), {}, {}
    with opened(path) as photo:
        with suppress(Exception):
            if photo.format == "PNG":  # its texts may follow the picture
                photo.load()
        with suppress(Exception):
            document = XmpDocument(photo.info.get("xmp", b"").strip(b"\0"))
        with suppress(Exception):
            exif = dict(photo.getexif())
        with suppress(Exception):
            iptc = IptcImagePlugin.getiptcinfo(photo) or {}
        comment = _text(photo.info.get("Description"))  # of a PNG
        for name in _OVERRIDING if capture_time(photo) else _OVERRIDING[:1]:
            document.delete(name)

    def values(dataset: int, tag: int | None) -> list[str]:
        found = iptc.get((2, dataset)) or exif.get(tag or 0) or []
        return [text for value in (found if isinstance(found, list) else [found]) if (text := _text(value))]

    for name, place in (_TEXTS | _LISTS).items():
        if name not in document and (texts := values(*place)):
            document.set_value(name, texts if name in _LISTS else texts[0], strict=False)
    older = [*values(_IPTC_CAPTION, None), *values(0, Tag.ImageDescription), _windows_comment(exif), comment]
    if description := by_a_person([text_of(document, DESCRIPTION), *older], [document]):
        document[DESCRIPTION] = description
    return document


def _text(value: object) -> str:
    """Neither EXIF nor IPTC reliably says its encoding. Pillow gives one as Latin-1 and the other as bytes."""
    text = value.decode("latin-1") if isinstance(value, bytes) else value if isinstance(value, str) else ""
    if not (text := text.partition("\0")[0]).strip():
        return ""
    import ftfy  # slow to load, and most photos have no text

    return ftfy.fix_encoding(text).strip()


def _windows_comment(exif: dict[int, object]) -> str:
    value = exif.get(Tag.XPComment)
    return value.decode("utf-16-le", "ignore").partition("\0")[0] if isinstance(value, bytes) else ""
