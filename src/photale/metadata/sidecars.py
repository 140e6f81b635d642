"""The XMP files beside a photo: finding them, reading a person's description, and adding a caption."""

import logging
import os
from pathlib import Path

from pikepdf.models.metadata import XmpDocument

from photale.errors import InputError
from photale.files import replacing
from photale.metadata.embedded import embedded
from photale.metadata.xmp import ALT_TEXT, DESCRIPTION, OURS, by_a_person, text_of
from photale.photos.folders import PathLike
from photale.photos.reading import SUFFIXES, check_photo, reading

log = logging.getLogger(__name__)

MAX_MEGABYTES = 100  # a sidecar with many brush strokes reaches a few
_FOR_EXTENSION = "photoshop:SidecarForExtension"


def description(photo: Path) -> str | None:
    """What a person wrote about the photo, in a sidecar or in the photo itself."""
    documents = []
    for file in _existing(photo, f"{photo.name}.xmp") + _existing(photo, f"{photo.stem}.xmp"):
        try:
            document = _read(file)
        except InputError as error:
            log.warning("%s; not used", error)
        else:
            documents += [document] if file.stem == photo.name or photo in _owners(photo, document) else []
    documents.append(embedded(photo))
    return by_a_person([text_of(d, name) for name in (DESCRIPTION, ALT_TEXT) for d in documents], documents)


def write_xmp(photo: PathLike, caption: str) -> list[Path]:
    """Put a caption in the photo's sidecars as description and alt text, except where a person wrote either.

    Returns the sidecars. Raises InputError if one cannot be read or written.
    """
    photo = Path(photo).expanduser()
    check_photo(photo)
    found = _sidecars(photo)
    # This also leaves deleted a caption that a person has deleted.
    if all(file.exists() and known is not None and text_of(known, OURS) == caption for file, known in found.items()):
        return list(found)
    inside = embedded(photo)
    sidecars = {file: inside if known is None else known for file, known in found.items()}
    documents = [*sidecars.values(), inside]
    texts = {
        name: by_a_person([text_of(document, name) for document in documents], documents) or caption
        for name in (DESCRIPTION, ALT_TEXT)
    }
    changes = [(d, name) for d in sidecars.values() for name in texts if not by_a_person([text_of(d, name)], documents)]
    for document, name in changes:
        document[name] = texts[name]
    for file, document in sidecars.items():
        document[OURS] = caption
        if not file.exists():
            document[_FOR_EXTENSION] = photo.suffix[1:].upper()
        _write(file, document)
    return list(sidecars)


def _sidecars(photo: Path) -> dict[Path, XmpDocument | None]:
    """The files to write, each with the sidecar that it starts from, if any.

    Immich prefers `photo.jpg.xmp`, digiKam prefers `photo.xmp`, and Lightroom knows only that. A new file hides
    others from some of them, so it starts with what those hold.
    """
    own = photo.with_name(f"{photo.name}.xmp")
    sidecars: dict[Path, XmpDocument | None] = {file: _read(file) for file in _existing(photo, own.name)}
    for file in _existing(photo, f"{photo.stem}.xmp"):
        document = _read(file)
        if (owners := _owners(photo, document)) == [photo]:
            sidecars[file] = document
        elif not sidecars:  # it is a namesake's too, which needs another caption
            sidecars[own] = document if photo in owners else None
    return sidecars or {own if _namesakes(photo) else photo.with_suffix(".xmp"): None}


def _owners(photo: Path, document: XmpDocument) -> list[Path]:
    """The photos that a `photo.xmp` speaks of."""
    photos, suffix = [photo, *_namesakes(photo)], f".{text_of(document, _FOR_EXTENSION)}".lower()
    return [candidate for candidate in photos if candidate.suffix.lower() == suffix] or photos


def _namesakes(photo: Path) -> list[Path]:
    """`photo.png` for `photo.jpg`. A raw file is the same picture, and is none."""
    files = [file for suffix in SUFFIXES for file in _existing(photo, photo.stem + suffix)]
    if Path(photo.stem).suffix.lower() in SUFFIXES:  # `photo.jpg` for `photo.jpg.webp`
        files += _existing(photo, photo.stem)
    return [file for file in files if file.name.lower() != photo.name.lower()]


def _existing(photo: Path, name: str) -> list[Path]:
    """The file of this name beside the photo, whether its suffix is in lower or upper case."""
    file = photo.with_name(name)
    return [path for path in (file, file.with_suffix(file.suffix.upper())) if os.path.lexists(path)][:1]


def _read(file: Path) -> XmpDocument:
    with reading(file):
        if file.stat().st_size > MAX_MEGABYTES * 1e6:
            raise ValueError(f"it is past the limit of {MAX_MEGABYTES} MB")
        try:  # strictly, since a repair could lose what it holds
            return XmpDocument(file.read_bytes(), overwrite_invalid_xml=False)
        except (ValueError, SyntaxError) as error:
            raise ValueError(f"it is not valid XMP ({error})") from error


def _write(file: Path, document: XmpDocument) -> None:
    try:
        if os.path.lexists(file) and not os.access(file, os.W_OK):
            raise InputError(f"cannot write {file}: it is read-only")
        with replacing(file) as draft:
            draft.write_bytes(document.to_bytes())
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error
