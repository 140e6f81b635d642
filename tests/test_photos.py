import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from photale.errors import InputError
from photale.photos import album
from photale.photos.album import gather
from photale.photos.hdr import HLG, PQ, to_display
from photale.photos.reading import read_photo


def small(path):
    return np.asarray(read_photo(path, 64).resize((32, 32)), float)


def names(paths, **options):
    return [photo.name for photo in gather(paths, **options).photos]


def noise_jpeg():
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)).save(file, "JPEG")
    return file.getvalue()


def test_every_sample_format_is_found_and_read(shared):
    files = sorted((shared / "formats").iterdir())
    found = gather(shared / "formats", 100)
    assert (len(found.photos) + found.left_out, found.skipped) == (len(files), [])
    for file in files:
        assert small(file).shape == (32, 32, 3) and small(file).std() > 5, file


@pytest.mark.parametrize("orientation", range(9))
def test_orientations(shared, orientation):
    upright = small(shared / "formats/Portrait_1.jpg")
    assert np.abs(small(shared / f"formats/Portrait_{orientation}.jpg") - upright).mean() < 2


def test_heic_and_avif_are_turned_once(shared):
    arrow, field = (read_photo(shared / "formats" / name, 64) for name in ("arrow.heic", "rot1mir0.avif"))
    assert arrow.height > arrow.width and field.width > field.height


def test_cmyk_looks_like_rgb(shared):
    cmyk, rgb = (small(shared / f"formats/pil_sample_{mode}.jpg") for mode in ("cmyk", "rgb"))
    assert np.abs(cmyk - rgb).mean() < 15


def test_hdr_is_not_left_dim(shared):
    assert np.percentile(small(shared / "formats/10bit-HDR-P3-nclx.avif"), 90) > 200


@pytest.mark.parametrize(("transfer", "signal"), [(PQ, 0.38), (HLG, 0.38)])
def test_hdr_middle_grey(transfer, signal):
    """BT.2408 puts an 18% grey card at 38% of either signal."""
    shown = to_display(Image.new("RGB", (1, 1), (round(255 * signal),) * 3), 9, transfer)
    assert all(95 < level < 120 for level in shown.getpixel((0, 0)))


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_sixteen_bits_are_scaled(tmp_path, suffix):
    Image.fromarray(np.full((8, 8), 128 * 257, np.uint16)).save(tmp_path / f"a.{suffix}")
    assert read_photo(tmp_path / f"a.{suffix}", 4).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_is_white(tmp_path, mode):
    Image.new(mode, (8, 8)).save(tmp_path / "a.png")
    assert read_photo(tmp_path / "a.png", 4).getpixel((0, 0)) == (255, 255, 255)


def test_a_profile_is_applied_and_a_broken_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    for profile, colour in (swapped, (0, 0, 255)), (b"broken", (255, 0, 0)):
        Image.new("RGB", (8, 8), "red").save(tmp_path / "a.png", icc_profile=profile)
        assert np.allclose(read_photo(tmp_path / "a.png", 4).getpixel((0, 0)), colour, atol=3)


def test_a_jpeg_may_lack_its_last_bytes(tmp_path):
    (tmp_path / "a.jpg").write_bytes(noise_jpeg()[:-300])
    assert read_photo(tmp_path / "a.jpg", 400).size == (400, 400)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"<html>", "damaged"), (noise_jpeg()[:40_000], "cut short"), (None, "No such file")],
    ids=["empty", "text", "half", "absent"],
)
def test_an_unreadable_photo_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.jpg: .*{cause}"):
        read_photo(tmp_path / "bad.jpg", 64)


def test_the_pixel_limit_is_ours_and_read_from_the_header(tmp_path):
    def claiming(width, height):
        Image.new("L", (1, 1)).save(path := tmp_path / "huge.png")
        png = path.read_bytes()
        header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
        path.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
        return path

    limit = Image.MAX_IMAGE_PIXELS
    assert names(claiming(16320, 12240)) == ["huge.png"]  # a 200-megapixel phone
    with pytest.raises(InputError, match=r"huge\.png: it has 400 megapixels, and the limit is 250"):
        gather(claiming(20000, 20000))
    assert limit == Image.MAX_IMAGE_PIXELS


def test_a_folder_goes_by_time_then_by_natural_name(photo, tmp_path):
    for name in "IMG_10.JPG", "img_9.jpg", "._IMG_9.jpg", ".thumbs/a.jpg", "@eaDir/a.jpg", "a.mov", "a.jpg.xmp":
        photo(name)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    photo("a.jpg", "2024:05:02 09:00:00")
    photo("phone/z.jpg", "2024:05:01 18:00:00", "+02:00")
    photo("unset.jpg", "0000:00:00 00:00:00")
    assert names(tmp_path) == ["z.jpg", "a.jpg", "img_9.jpg", "IMG_10.JPG", "unset.jpg"]


def test_a_flight_west_keeps_its_order(photo, tmp_path):
    photo("landing.jpg", "2024:05:01 09:00:00", "-07:00")
    photo("takeoff.jpg", "2024:05:01 17:00:00", "+09:00")
    assert names(tmp_path) == ["takeoff.jpg", "landing.jpg"]


def test_named_files_keep_their_order(photo):
    late, early = photo("a.jpg", "2024:05:02 09:00:00"), photo("b", "2024:05:01 09:00:00")
    assert names([late, str(early), late]) == ["a.jpg", "b", "a.jpg"]


def test_too_many_or_no_photos(photo, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no readable photos"):
        gather(tmp_path)
    with pytest.raises(InputError, match="all used"):
        gather([photo("a.jpg"), photo("b.jpg")], 1)
    monkeypatch.setattr(album, "MAX_PHOTOS", 1)
    with pytest.raises(InputError, match="limit of 1"):
        gather([photo("a.jpg")] * 2)
    monkeypatch.setattr(album, "MAX_FILES", 1)
    with pytest.raises(InputError, match="limit of 1"):
        gather(tmp_path)
