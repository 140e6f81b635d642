"""`photale caption` and its cache, with tiny models."""

import json
import os
import shutil
from pathlib import Path

import pytest

import photale
from photale.captioning import cache
from photale.captioning.captioner import Sight, VisionLanguageCaptioner
from photale.models import Models
from photale.parts import load_part, save_part


@pytest.fixture
def looked(monkeypatch):
    """The photos that the model itself has been given."""
    names, captions = [], VisionLanguageCaptioner.captions

    def watched(captioner, photos):
        names.extend(photo.name for photo in photos)
        return captions(captioner, photos)

    monkeypatch.setattr(VisionLanguageCaptioner, "captions", watched)
    return names


@pytest.fixture
def library(photo, tmp_path):
    for index, name in enumerate(["10.jpg", "2.JPG", "a/b/c/deep.jpg", "z/last.jpg", ".hidden/no.jpg"]):
        photo(f"library/{name}", colour=(50 * index, 90, 200))
    (tmp_path / "library/notes.txt").write_text("not a photo")
    return tmp_path / "library"


def test_every_format_and_the_api_agree(caption, trained, library, tmp_path):
    captions = list(photale.caption(library, trained))
    assert [Path(item.photo).name for item in captions] == ["2.JPG", "10.jpg", "deep.jpg", "last.jpg"]
    assert caption(library) == (0, "".join(f"{item.photo}\t{item.caption}\n" for item in captions), "")
    assert [
        photale.Caption(**json.loads(line)) for line in caption(library, "--format", "jsonl")[1].splitlines()
    ] == captions
    assert caption(library, "-o", tmp_path / "results.json") == (0, "", "")
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert [result["caption"] for result in results] == [item.caption for item in captions]
    assert not list(library.rglob("*.xmp"))


def test_a_caption_is_the_same_alone_and_in_a_batch(trained, library):
    captioner, photos = Models(trained)._captioner, sorted(library.rglob("*.jpg"))
    alone = [captioner.captions([photo])[0] for photo in photos]
    assert captioner.captions(photos) == alone and len({sight.caption for sight in alone}) > 1


def test_coco_ids_never_collide(caption, photo):
    photos = [photo(name) for name in ("000000000139.jpg", "COCO_val2014_000000000042.jpg", "b/139.jpg", "IMG_7.jpg")]
    results = json.loads(caption(*photos, "--format", "coco")[1])
    assert [result["image_id"] for result in results] == [139, 42, *map(str, photos[2:])]


def test_an_odd_name_stays_on_one_line(caption, photo):
    path = photo("Zoë's\n\t.jpg")
    assert caption(path)[1].split("\t")[0].endswith(r"Zoë's\n\t.jpg")
    path = photo("caf\udce9.jpg")
    assert json.loads(caption(path, "--format", "jsonl")[1])["photo"] == str(path)


def test_nothing_bad_stops_the_run(caption, library, monkeypatch):
    (library / "1.jpg").write_text("words")
    (library / "3.jpg").symlink_to("gone.jpg")
    os.mkfifo(library / "4.jpg")
    (library / "loop").symlink_to(library)
    scandir = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: scandir(f"{path}-gone" if path == library / "a" else path))
    status, out, err = caption(library / "absent.jpg", library)
    assert (status, len(out.splitlines())) == (1, 3)
    assert len(err.splitlines()) == 6
    assert all(name in err for name in ["absent.jpg", "1.jpg", "3.jpg", "4.jpg", "/a:", "5 left out"])


@pytest.mark.parametrize("name", ["", "absent.jpg"])
def test_no_photos_at_all_is_one_line(caption, tmp_path, name):
    status, out, err = caption(tmp_path / name, "--format", "coco")
    assert (status, out, len(err.splitlines())) == (2, "", 1)


def test_a_folder_deeper_than_the_call_stack(caption, photo, tmp_path):
    folder = tmp_path
    for _ in range(1100):
        (folder := folder / "d").mkdir()
    photo("a.jpg").rename(folder / "a.jpg")
    status = caption(tmp_path)[0]
    (folder / "a.jpg").unlink()
    while folder != tmp_path:  # too deep for pytest to clear away
        folder.rmdir()
        folder = folder.parent
    assert status == 0


def test_an_interrupted_run_resumes_and_a_finished_one_loads_no_model(caption, trained, library, looked, monkeypatch):
    monkeypatch.setattr(cache, "BATCH", 2)
    next(photale.caption(library, trained))
    assert looked == ["2.JPG", "10.jpg"]
    first = caption(library)
    assert looked == ["2.JPG", "10.jpg", "deep.jpg", "last.jpg"]
    monkeypatch.setattr(cache, "SETTLED_SECONDS", -1)
    monkeypatch.delattr(Models, "_captioner")
    assert caption(library) == first
    monkeypatch.delattr(cache, "digest")
    assert caption(library) == first


def test_the_cache_knows_content_and_model_but_no_names(caption, trained, photo, tmp_path, looked, monkeypatch):
    monkeypatch.setattr(cache, "SETTLED_SECONDS", -1)
    path = photo("a.jpg")
    caption(path, shutil.copy(path, tmp_path / "copy.jpg"))
    assert looked == ["a.jpg"]
    times = path.stat()
    os.utime(photo("a.jpg", colour="navy"), ns=(times.st_atime_ns, times.st_mtime_ns))
    caption(path)
    save_part("captioner", tmp_path, {name: 2 * t for name, t in load_part("captioner", trained).items()}, "")
    caption(path, "--model", tmp_path)
    assert looked == ["a.jpg"] * 3


def test_a_photo_edited_while_it_is_seen_is_not_remembered(photo, tmp_path):
    class Editor:
        def captions(self, paths):
            photo(paths[0].name, colour="red")
            return [Sight(next(texts), {})]

    texts = iter(["Red.", "Red again."])
    cached = cache.CachedCaptioner(tmp_path / "cache", "model", Editor)
    assert [next(cached.captions([photo("a.jpg")]))[1].caption for _ in range(2)] == ["Red.", "Red again."]


def test_a_damaged_cache_costs_only_time(caption, library, caches):
    first = caption(library)
    assert (caches / "captions.sqlite").stat().st_mode & 0o077 == 0
    (caches / "captions.sqlite").write_bytes(b"damaged" * 1000)
    status, out, err = caption(library)
    assert (status, out, len(err.splitlines())) == (0, first[1], 1)
