"""Downloading and preparing the base models."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from photale.engine.encoder import TextEncoder
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.networks.graph import Graph
from photale.engine.store import prepared
from photale.errors import ModelError


@pytest.fixture
def cache(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTALE_CACHE", str(tmp_path / "caché"))


def test_an_interrupted_preparation_is_done_again(cache, cli, monkeypatch):
    save = Graph.save

    def interrupt(graph, path):
        save(graph, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Graph, "save", interrupt)
        assert cli("download")[0] == 130
    status, out, err = cli("download")
    assert (status, out) == (0, "")
    assert "Preparing" in err
    assert (prepared(VISION_LANGUAGE) / "decoder.onnx").exists()
    assert len({file.stat().st_mode for file in prepared(VISION_LANGUAGE).iterdir()}) == 1


def test_a_prepared_model_needs_its_source_no_more(cache, cli, monkeypatch, tmp_path):
    cli("download")
    monkeypatch.setenv("PHOTALE_BASE_MODELS", str(tmp_path / "gone"))
    assert TextEncoder(prepared(TEXT_ENCODER)).meanings(["Hello"]).shape == (1, 64)


@pytest.fixture
def deaf_hub():
    """A local port of our own that refuses connections."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{port.getsockname()[1]}"


def test_offline_with_no_model_says_what_to_do_in_one_line(tmp_path, photo, deaf_hub):
    env = os.environ | {"HF_ENDPOINT": deaf_hub, "HF_HUB_CACHE": str(tmp_path), "PHOTALE_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "photale", "tell", photo("a.jpg")], env=env, capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"run `photale download` once while online" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_damaged_checkpoint_is_named(cache, tiny, tmp_path, monkeypatch):
    copy = shutil.copytree(tiny / TEXT_ENCODER.name, tmp_path / TEXT_ENCODER.name)
    os.truncate(copy / "model.safetensors", 5000)
    monkeypatch.setenv("PHOTALE_BASE_MODELS", str(tmp_path))
    with pytest.raises(ModelError, match="is damaged"):
        prepared(TEXT_ENCODER)


@pytest.mark.parametrize("file", ["encoder.weights", "tokenizer.json"])
def test_a_damaged_cache_says_what_to_delete(cache, file):
    (prepared(TEXT_ENCODER) / file).write_text("")
    with pytest.raises(ModelError, match="delete"):
        TextEncoder(prepared(TEXT_ENCODER))
