"""When and where a photo was taken."""

from datetime import datetime

from PIL import ExifTags, Image

Tag = ExifTags.Base
Position = tuple[float, float]  # degrees north and east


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


def capture_position(photo: Image.Image) -> Position | None:
    try:
        tags = announced_exif(photo).get_ifd(ExifTags.IFD.GPSInfo)
        north, east = (
            sum(float(part) / 60**place for place, part in enumerate(tags[tag]))
            * (-1 if _text(tags.get(tag - 1)) in ("S", "W") else 1)  # each has its hemisphere in the tag before
            for tag in (ExifTags.GPS.GPSLatitude, ExifTags.GPS.GPSLongitude)
        )
    except (KeyError, TypeError, ValueError, SyntaxError, ZeroDivisionError):
        return None
    return (north, east) if abs(north) <= 90 and abs(east) <= 180 and (north or east) else None  # zeros: no fix


def _text(value: object) -> str:
    return value.strip("\0 ") if isinstance(value, str) else ""
