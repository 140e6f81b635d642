"""The studio's API, with a stand-in narrator."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from photale.story import Scene, Story
from photale.studio import guard
from photale.studio.changes import StoryChange
from photale.studio.server import application, opened
from photale.studio.shelf import Shelf
from photale.studio.views import keys


@pytest.fixture
def start(storyteller, tmp_path):
    return lambda: TestClient(application(Shelf(tmp_path / "studio"), storyteller), "http://127.0.0.1:8765")


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def new_story(client, photo):
    def create(*colours):
        url = f"/api/stories/{client.post('/api/stories').json()['id']}"
        for number, colour in enumerate(colours):
            content = photo("sent.jpg", colour=colour).read_bytes()
            assert client.post(f"{url}/uploads", params={"name": f"../{number}.jpg"}, content=content).is_success
        return url, [f"{url}/scenes/{scene['key']}" for scene in client.post(f"{url}/scenes").json()["scenes"]]

    return create


def told(client, url, **body):
    *scenes, last = map(json.loads, client.post(f"{url}/tell", json=body).text.splitlines())
    assert [event["scene"] for event in scenes] == last["story"]["scenes"]
    return last["story"]


def test_edits_survive_telling_and_a_restart_and_can_be_undone(client, start, new_story):
    url, (first, second, third) = new_story("red", "green", "blue")
    told(client, url)
    client.patch(first, json={"sentence": "Mine,  as typed."})
    client.patch(second, json={"caption": "A kite.", "emotion": "😢"})
    before = client.delete(third).json()
    story = told(client, url)
    assert [scene["own"] for scene in story["scenes"]] == [["sentence"], ["caption", "emotion"]]
    assert story["scenes"][0]["sentence"] == "Mine,  as typed."
    assert (story["scenes"][1]["caption"], story["scenes"][1]["emotion"]) == ("A kite.", "sadness")
    client = start()
    assert client.get(url).json() == story
    assert client.post(f"{url}/undo").json() == before | {"can_redo": True}
    assert [scene["name"] for scene in client.post(f"{url}/undo").json()["scenes"]] == ["0.jpg", "1.jpg", "2.jpg"]


def test_requests_at_once_are_not_mixed_or_lost(client, new_story):
    stories = [new_story(*colours) for colours in (["red", "green"], ["blue", "gold", "black"])]
    alone = [told(client, url, seed=seed) for seed, (url, _) in enumerate(stories)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: told(client, stories[n % 2][0], seed=n % 2), range(6))) == alone * 3
        url, scenes = stories[1]
        for scene in scenes:
            pool.submit(told, client, url)
            pool.submit(client.patch, scene, json={"sentence": scene})
    assert [scene["sentence"] for scene in client.get(url).json()["scenes"]] == scenes


@pytest.mark.parametrize(
    "headers",
    [{"host": "photos.example"}, {"host": "localhost.example:8765"}, {"origin": "http://127.0.0.1:9"},
     {"origin": "null"}, {"sec-fetch-site": "cross-site"}],
)  # fmt: skip
def test_other_sites_are_refused(client, headers):
    assert client.post("/api/stories", headers=headers).status_code == 403
    assert client.get("/api/stories").json() == []


def test_bad_requests_get_one_line_and_change_nothing(client, new_story, monkeypatch, tmp_path):
    url, (scene,) = new_story("red")
    before = client.get(url).json()
    monkeypatch.setattr(guard, "MAX_MEGABYTES", 0.001)
    for response, status, message in [
        (client.post(f"{url}/uploads?name=a.jpg", content=b"words"), 400, "cannot read a.jpg"),
        (client.post(f"{url}/uploads?name=a.html", content=b"words"), 400, "not named like a photo"),
        (client.post(f"{url}/uploads?name=a.jpg", content=bytes(2000)), 413, "limit"),
        (client.post(f"{url}/uploads?name=a.jpg", content=iter([b"a"])), 411, "Content-Length"),
        (client.post(f"{url}/scenes"), 400, "no photos"),
        (client.patch(url, json={"order": []}), 400, "each of"),
        (client.patch(url, json={"title": "New", "mood": "hapy"}), 400, "happy"),
        (client.patch(scene, json={"photo": "other.jpg"}), 400, "photo: Extra"),
        (client.patch(scene, json={"sentence": "x" * 601}), 400, "limit"),
        (client.get(f"{url}/scenes/other.jpg/photo"), 404, "no such scene"),
        (client.get("/api/stories/%2E%2E"), 404, "no such story"),
    ]:
        assert response.status_code == status and message in response.json()["detail"]
        assert str(tmp_path) not in response.text
    assert "seed" in json.loads(client.post(f"{url}/tell", json={"seed": -1}).text)["error"]
    assert client.get(url).json() == before


def test_an_exported_story_file_shows_no_path_and_finds_its_photos(client, new_story, cli, tmp_path):
    url, _ = new_story("red")
    told(client, url)
    (file := tmp_path / "story.json").write_bytes(client.get(f"{url}/export/json").content)
    assert str(tmp_path) not in file.read_text("utf-8")
    assert cli("render", file, "--format", "html")[1] == client.get(f"{url}/export/html").text


def test_a_folder_reopens_after_a_move_and_outlives_its_story(client, photo, tmp_path):
    folder, shelf = photo("day/caf\udce9.jpg").parent, Shelf(tmp_path / "studio")
    url = f"/api/stories/{opened([folder], None, None, shelf)}"
    sentence = told(client, url)["scenes"][0]["sentence"]
    folder = folder.rename(tmp_path / "renamed")
    assert sentence in client.get(f"/api/stories/{opened([folder], None, None, shelf)}/export/html").text
    assert client.delete(url).status_code == 204
    assert any(folder.iterdir()) and client.get("/api/stories").json() == []


def test_a_moved_photo_joins_a_chapter_and_the_others_keep_theirs():
    story = Story(tuple(Scene(name, chapter=name[0]) for name in ("a1", "a2", "a3", "b1", "b2", "b3")), 0, "we")
    first, *rest = keys(story)
    assert "".join(scene.chapter for scene in StoryChange(order=[*rest, first]).applied(story).scenes) == "aabbbb"


def test_a_mood_and_its_telling_are_one_step(client, new_story):
    url, _ = new_story("red")
    before = told(client, url)
    client.patch(url, json={"mood": "fear"})
    after = told(client, url, amend=True)
    assert client.post(f"{url}/undo").json()["scenes"] == before["scenes"]
    assert client.post(f"{url}/redo").json() == after
