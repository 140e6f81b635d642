"""Choosing photos from a large folder, and its chapters."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from photale.photos.album import gather
from photale.photos.chapters import chapters, dateline
from photale.photos.choosing import covering
from photale.photos.places import town
from photale.photos.shot import Look, Shot

LISBON, SINTRA = (38.711, -9.133), (38.798, -9.388)


def picture(seed, shift=0, blur=0):
    blocks = Image.fromarray(np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8))
    scene = blocks.resize((340, 240), Image.Resampling.NEAREST).crop((shift, 0, 320 + shift, 240))
    return scene.filter(ImageFilter.GaussianBlur(blur))


def stamp(hours, seconds=0):
    return f"{datetime(2024, 5, 4) + timedelta(hours=hours, seconds=seconds):%Y:%m:%d %H:%M:%S}"


def test_a_burst_and_a_copy_give_their_sharpest(photo, tmp_path):
    for second, blur in enumerate([3, 0, 2]):
        photo(f"burst{second}.jpg", stamp(9, second), picture=picture(0, 8 * second, blur))
    photo("next.jpg", stamp(9, 3), picture=picture(1))
    photo("sent.jpg", picture=picture(1).resize((120, 90)))
    album = gather(tmp_path)
    assert ([path.name for path in album.photos], album.left_out) == (["burst1.jpg", "next.jpg"], 3)


def test_a_weekend_has_chapters_and_each_is_covered(photo, tmp_path, tell):
    outings = [(9, LISBON, 60), (19, LISBON, 3), (24 + 14, SINTRA, 25)]
    for hour, position, count in outings:
        for n in range(count):
            shown = picture(100 * hour + n, blur=4 * (n % 3 == 1))
            photo(f"{hour}-{n}.jpg", stamp(hour, 100 * n), picture=shown, position=position)
    album = gather(tmp_path)
    assert list(dict.fromkeys(album.chapters[path] for path in album.photos)) == [
        "Saturday morning in Lisbon",
        "Saturday evening in Lisbon",
        "Sunday afternoon in Sintra",
    ]
    assert album.dateline == "Lisbon and Sintra, 4–5 May 2024"
    morning = [int(path.stem[2:]) for path in album.photos if path.name.startswith("9-")]
    assert morning[0] < 12 and morning[-1] > 48 and not any(n % 3 == 1 for n in morning)
    status, out, err = tell(tmp_path)
    assert (status, len(out.splitlines()), err.splitlines()[0]) == (0, 12, "Using 12 of 88 photos; 76 left out")


def test_named_photos_are_all_used_beside_a_folder(photo, tmp_path):
    for number in range(9):
        photo(f"day/{number}.jpg", picture=picture(number))
    cover = photo("cover.jpg", picture=picture(0))
    photos = gather([cover, cover, tmp_path / "day"], 5).photos
    assert photos[:2] == [cover, cover] and len(set(photos)) == 4


@given(st.lists(st.integers(0, 20_000), min_size=1, max_size=40), st.integers(1, 40))
def test_as_many_are_chosen_as_asked_and_in_order(waits, count):
    shots = [Shot(Path(), datetime(2024, 1, 1) + timedelta(seconds=int(s)), None) for s in np.cumsum(waits)]
    looks = [Look(np.eye(3)[wait % 3], np.ones(1), wait % 5) for wait in waits]
    count = min(count, len(shots))
    chosen = covering(shots, looks, chapters(shots, count // 2), count)
    assert chosen == sorted(set(chosen)) and len(chosen) == count


@pytest.mark.parametrize(
    ("last", "line"),
    [
        ((2024, 5, 4), "4 May 2024"),
        ((2024, 6, 4), "4 May – 4 June 2024"),
        ((2025, 5, 4), "4 May 2024 – 4 May 2025"),
    ],
)
def test_dates(last, line):
    assert dateline([Shot(Path(), datetime(*day), None) for day in ((2024, 5, 4), last)]) == line


@pytest.mark.parametrize(
    ("position", "name"),
    [((48.858, 2.294), "Paris"), ((-33.857, 151.215), "Sydney"), ((51.501, -0.142), "London"), ((30, -40), None)],
)
def test_towns(position, name):
    assert town(*position) == name


def test_a_real_walk(shared):
    assert gather(shared / "albums/walk").dateline == "Arezzo, 22 October 2008"
