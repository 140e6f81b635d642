"""XMP sidecars, written and read back by exiftool."""

import json
import shutil
import subprocess
import zlib

import pytest
from PIL import Image

from photale import InputError, write_xmp
from photale.metadata.sidecars import description
from photale.photos.folders import photo_files

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="exiftool is not installed")

CAPTION = 'A <b> & "c" in a café.'
WORDS = "Zoë’s first swim — 海"
LIGHTROOM = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
 xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
 xmp:Rating="4" crs:Exposure2012="+0.35" photoshop:SidecarForExtension="CR2">
<dc:subject><rdf:Bag><rdf:li>Zoë</rdf:li><rdf:li>sea</rdf:li></rdf:Bag></dc:subject>
<crs:MaskGroupBasedCorrections><rdf:Seq><rdf:li><rdf:Description crs:What="Correction"><crs:CorrectionMasks><rdf:Seq>
<rdf:li crs:What="Mask/Gradient" crs:ZeroX="0.5"/></rdf:Seq></crs:CorrectionMasks></rdf:Description></rdf:li></rdf:Seq>
</crs:MaskGroupBasedCorrections></rdf:Description></rdf:RDF></x:xmpmeta>"""


def tag(file, *assignments):
    subprocess.run(["exiftool", "-q", "-overwrite_original", *assignments, file], check=True)
    return file


def tags(file):
    done = subprocess.run(
        ["exiftool", "-json", "-struct", "-XMP:all", "-warning", file], capture_output=True, check=True
    )
    return json.loads(done.stdout)[0]


def texts(file):
    found = tags(file)
    assert "Warning" not in found
    return found.get("Description"), found.get("AltTextAccessibility")


def test_the_command_writes_a_sidecar_once_and_leaves_the_photo(caption, photo, tmp_path):
    path = photo("a.jpg")
    before = path.read_bytes()
    status, out, _ = caption(path, "--xmp", "--format", "jsonl")
    assert (status, *texts(tmp_path / "a.xmp")) == (0, *[json.loads(out)["caption"]] * 2)
    written = (tmp_path / "a.xmp").stat().st_ino
    caption(path, "--xmp")
    assert (path.read_bytes(), (tmp_path / "a.xmp").stat().st_ino, description(path)) == (before, written, None)


@pytest.mark.parametrize("names", [["a.xmp"], ["a.XMP"], ["a.jpg.xmp"], ["a.jpg.xmp", "a.xmp"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_existing_sidecar_is_merged(photo, tmp_path, names, encoding):
    files = [tmp_path / name for name in names]
    files[0].write_text(LIGHTROOM, "utf-8")
    before = tags(files[0])
    for file in files:
        file.write_text(LIGHTROOM, encoding)
    assert write_xmp(photo("a.jpg"), CAPTION) == files
    added = {"Description": CAPTION, "AltTextAccessibility": CAPTION, "Caption": CAPTION}
    assert all(tags(file) == before | added | {"SourceFile": str(file)} for file in files)
    assert len(list(tmp_path.iterdir())) == len(files) + 1


@pytest.mark.parametrize(
    ("name", "field"),
    [
        *[("a.jpg", field) for field in ("XMP:Description", "EXIF:ImageDescription", "EXIF:XPComment")],
        *[(name, "IPTC:Caption-Abstract") for name in ("a.jpg", "a.tif")],
        *[(f"a.{suffix}", "XMP:Description") for suffix in ("png", "webp", "heic", "avif", "tif")],
        ("a.png", "PNG:Description"),
    ],
)
def test_a_description_in_the_photo_is_not_hidden(tmp_path, name, field):
    Image.new("RGB", (64, 64)).save(path := tmp_path / name)
    tag(path, "-charset", "iptc=utf8", f"-{field}={WORDS}")
    assert description(path) == WORDS
    assert texts(*write_xmp(path, CAPTION)) == (WORDS, CAPTION)


def test_a_new_sidecar_hides_nothing_else_in_the_photo(photo):
    path = tag(
        photo("a.jpg"),
        "-XMP:Rating=5",
        "-IPTC:Keywords=Zoë",
        "-IPTC:Keywords=sea",
        "-EXIF:Artist=Ana",
        "-EXIF:Copyright=Ana",
    )
    found = tags(*write_xmp(path, CAPTION))
    assert [found[name] for name in ("Rating", "Subject", "Creator", "Rights")] == [5, ["Zoë", "sea"], ["Ana"], "Ana"]


def test_ours_is_updated_and_a_person_s_never(photo):
    path = photo("a.jpg")
    write_xmp(path, "An old caption.")
    (file,) = write_xmp(path, CAPTION)
    assert texts(file) == (CAPTION, CAPTION)
    tag(file, f"-Description={WORDS}", "-Description-de=Im Meer")
    write_xmp(path, "A third caption.")
    assert (*texts(file), tags(file)["Description-de"], description(path)) == (
        WORDS,
        "A third caption.",
        "Im Meer",
        WORDS,
    )
    tag(file, "-Description=", "-AltTextAccessibility=Waves")
    write_xmp(path, "A third caption.")
    assert (*texts(file), description(path)) == (None, "Waves", "Waves")


@pytest.mark.parametrize("text", ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", r"DCIM\100GOPRO\GOPR0042.JPG", "dav", " "])
def test_what_a_camera_filled_in_is_no_description(photo, text):
    path = tag(photo("a.jpg"), f"-ImageDescription={text}", f"-Description={text}")
    assert description(path) is None
    assert texts(*write_xmp(path, CAPTION)) == (CAPTION, CAPTION)


@pytest.mark.parametrize("text", ["Edited with Snapseed. Our last day", "Sony DSC, my first camera", "Dav", "2019"])
def test_words_that_only_look_like_a_camera_s_are_kept(photo, text):
    assert description(tag(photo("a.jpg"), f"-Description={text}")) == text


def test_photos_of_one_name_keep_their_own_captions(photo, tmp_path):
    (first,) = write_xmp(photo("a.jpg"), "First.")
    tag(first, f"-Description={WORDS}")
    (second,) = write_xmp(photo("a.png"), "Second.")
    assert (first.name, second.name, description(tmp_path / "a.png")) == ("a.xmp", "a.png.xmp", None)
    assert write_xmp(tmp_path / "a.jpg", "First.") == [first]
    assert (texts(first), texts(second)) == ((WORDS, "First."), ("Second.", "Second."))

    assert [write_xmp(photo(name), name)[0].name for name in ("c.jpg", "c.jpg.webp")] == ["c.xmp", "c.jpg.webp.xmp"]

    (tmp_path / "b.xmp").write_text(LIGHTROOM, "utf-8")
    for path in [photo("b.jpg"), photo("b.png")]:
        found = tags(*write_xmp(path, path.name))
        assert (found["Description"], found["Rating"]) == (path.name, 4)


@pytest.mark.parametrize("content", [LIGHTROOM[:-40], "my notes", "<html/>"])
def test_a_damaged_sidecar_is_named_and_left_alone(caption, photo, tmp_path, content):
    (file := tmp_path / "a.jpg.xmp").write_text(content, "utf-8")
    status, out, err = caption(photo("a.jpg"), photo("b.jpg"), "--xmp")
    assert (status, len(out.splitlines()), len(err.splitlines())) == (1, 2, 1)
    assert "a.jpg.xmp: it is not valid XMP" in err and file.read_text("utf-8") == content
    assert {path.name for path in tmp_path.glob("*.xmp")} == {"a.jpg.xmp", "b.xmp"}
    assert description(tmp_path / "a.jpg") is None


def test_no_sidecar_for_a_photo_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match=r"absent\.jpg"):
        write_xmp(tmp_path / "absent.jpg", CAPTION)
    assert not list(tmp_path.iterdir())


def test_every_kind_of_real_file_gets_a_sidecar(shared, tmp_path):
    for index, source in enumerate(photo_files(shared / "formats", print)):
        path = shutil.copyfile(source, tmp_path / f"{index}{source.suffix}")
        write_xmp(path, CAPTION)
    done = subprocess.run(["exiftool", "-json", "-ext", "xmp", tmp_path], capture_output=True)
    assert [found["AltTextAccessibility"] for found in json.loads(done.stdout)] == [CAPTION] * (index + 1)


def test_a_new_sidecar_neither_turns_nor_redates_the_photo(photo):
    path = tag(photo("a.jpg", taken="2020:01:01 10:00:00"), "-XMP:Orientation#=6", "-XMP:CreateDate=2024:05:05 10:00")
    assert {"Orientation", "CreateDate"} <= set(tags(path))
    assert not {"Orientation", "CreateDate"} & set(tags(*write_xmp(path, CAPTION)))


def test_damaged_xmp_in_the_photo_still_gives_its_description(photo, capfd):
    path = tag(photo("a.jpg"), f"-Description={WORDS}")
    path.write_bytes(path.read_bytes().replace(b"</x:xmpmeta>", b"</x:xmpmet&>"))
    assert (description(path), capfd.readouterr().err) == (WORDS, "")


def test_a_description_after_a_png_s_picture(tmp_path):
    Image.new("RGB", (8, 8)).save(path := tmp_path / "a.png")
    whole, text = path.read_bytes(), b"tEXtDescription\0At the lake"
    path.write_bytes(whole[:-12] + (len(text) - 4).to_bytes(4) + text + zlib.crc32(text).to_bytes(4) + whole[-12:])
    assert description(path) == "At the lake"


def test_an_output_file_among_the_sidecars(caption, photo, tmp_path):
    assert caption(photo("a.jpg"), photo("b.jpg"), "--xmp", "-o", tmp_path / "out.jsonl")[0] == 0
    lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["caption"] for line in lines] == [texts(tmp_path / f"{n}.xmp")[0] for n in "ab"]
