"""When a photo was taken."""

from datetime import datetime

from PIL import ExifTags, Image

Tag = ExifTags.Base


def announced_exif(photo: Image.Image) -> Image.Exif:
    """Asking a PNG for EXIF that it has not announced would decode the whole picture."""
    return Image.Exif() if photo.format == "PNG" and "exif" not in photo.info else photo.getexif()


def capture_time(photo: Image.Image) -> datetime | None:
    """The time on the camera's clock, with its zone if the camera recorded one."""
    try:
        tags = announced_exif(photo).get_ifd(ExifTags.IFD.Exif)
        stamp = _text(tags.get(Tag.DateTimeOriginal)) or _text(tags.get(Tag.DateTimeDigitized))
        time = datetime.fromisoformat(stamp[:10].replace(":", "-") + stamp[10:19])
    except (ValueError, SyntaxError):  # no date, the zeros of an unset clock, or damaged EXIF
        return None
    if (fraction := _text(tags.get(Tag.SubsecTimeOriginal))).isdecimal():
        time = time.replace(microsecond=int(fraction[:6].ljust(6, "0")))
    try:
        return time.replace(tzinfo=datetime.strptime(_text(tags.get(Tag.OffsetTimeOriginal)), "%z").tzinfo)
    except ValueError:
        return time


def _text(value: object) -> str:
    return value.strip("\0 ") if isinstance(value, str) else ""
