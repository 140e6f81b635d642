import json
import logging
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from PIL import ExifTags, Image, ImageColor
from tokenizers import ByteLevelBPETokenizer
from transformers import BertConfig, BertModel, Idefics3Config, Idefics3ForConditionalGeneration

from photale.cli import main
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.models import Models
from photale.narration.ranker import Candidate
from photale.storyteller import Storyteller
from photale.training.run import train

ROOT = Path(__file__).parents[1]
PARTS = dict.fromkeys(["analyser", "critics", "generator", "narrator"], 'stories = "stories.jsonl"') | {
    "captioner": "coco_photos = 30\nflickr8k_photos = 6\ncoco_repeats = 2\nown_captions = 2",
    "vision": "coco_photos = 30\nphoto_size = 24",
}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the third-party test data is absent")
    return folder


@pytest.fixture
def photo(tmp_path):
    def save(name, taken=None, zone=None, colour="teal", picture=None, position=None):
        path, exif = tmp_path / name, Image.Exif()
        tags = {ExifTags.Base.DateTimeOriginal: taken, ExifTags.Base.OffsetTimeOriginal: zone}
        exif[ExifTags.IFD.Exif] = {tag: value for tag, value in tags.items() if value}
        if position:
            north, east = position
            exif[ExifTags.IFD.GPSInfo] = {
                1: "NS"[north < 0], 2: (abs(north), 0, 0), 3: "EW"[east < 0], 4: (abs(east), 0, 0),
            }  # fmt: skip
        path.parent.mkdir(parents=True, exist_ok=True)
        (picture or Image.new("RGB", (48, 32), colour)).save(path, "JPEG", exif=exif)
        return path

    return save


@pytest.fixture
def cli(capfd):
    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capfd.readouterr()

    yield run
    logging.getLogger("photale").handlers = []


@pytest.fixture
def caption(cli, trained):
    return lambda *arguments: cli("caption", "--model", trained, *arguments)


def draw_photo_sets(folder):
    """Plain colours with captions, laid out as COCO and as Flickr8k."""
    colours = list(ImageColor.colormap)[:40]
    for place in "coco/annotations", "coco/train2017", "flickr8k/images":
        (folder / place).mkdir(parents=True)
    for index, colour in enumerate(colours):
        Image.new("RGB", (40, 30), colour).save(
            folder / ("coco/train2017" if index < 30 else "flickr8k/images") / f"{index}.jpg"
        )
    captions = [(index, f"A {colour} {thing}") for index, colour in enumerate(colours) for thing in ("wall", "sky")]
    coco = {
        "images": [{"id": index, "file_name": f"{index}.jpg"} for index in range(30)],
        "annotations": [{"image_id": index, "caption": text} for index, text in captions],
    }
    (folder / "coco/annotations/captions_train2017.json").write_text(json.dumps(coco))
    (folder / "flickr8k/Flickr8k.token.txt").write_text("".join(f"{i}.jpg#0\t{text} .\n" for i, text in captions))
    (folder / "flickr8k/Flickr_8k.trainImages.txt").write_text("".join(f"{index}.jpg\n" for index in range(30, 40)))


@pytest.fixture(autouse=True)
def caches(tmp_path_factory, monkeypatch):
    """Each test has its own cache of captions, and shares only the prepared models."""
    folder = tmp_path_factory.mktemp("captions")
    monkeypatch.setattr("photale.models.cache_folder", lambda: folder)
    return folder


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    """A folder with tiny random base models, a few stories, and a recipe for each part."""
    folder = tmp_path_factory.mktemp("workshop")
    stories = list(map(json.loads, (ROOT / "corpus/occasions-1.jsonl").read_text("utf-8").splitlines()[:560]))
    (folder / "stories.jsonl").write_text("".join(json.dumps(story) + "\n" for story in stories[::13]))
    (folder / "goemotions").mkdir()
    for split in "train", "dev":
        (folder / f"goemotions/{split}.tsv").write_text("So glad!\t17\ta\nHow rude.\t2,3\tb\nReally?\t7\tc\n")
    draw_photo_sets(folder)
    for part, keys in PARTS.items():
        (folder / f"{part}.toml").write_text(
            f'part = "{part}"\n{keys}\nepochs = 2\nbatch_size = 8\n'
            "learning_rate = 0.01\nrank = 2\nfirst_layer = 1\nheld_out = 0.25\n"
        )

    tokenizer = ByteLevelBPETokenizer()
    text = [" " + " ".join(story["sentences"] + story["emotions"]) for story in stories]
    tokenizer.train_from_iterator(text, 1500, special_tokens=["<|im_start|>"], show_progress=False)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes |= {"initializer_range": 0.1}
    config = Idefics3Config(
        text_config={"model_type": "llama", "vocab_size": 1500, "num_key_value_heads": 2, **sizes},
        vision_config={"image_size": 32, "patch_size": 8, **sizes},
        scale_factor=2, pad_token_id=0, image_token_id=1, tie_word_embeddings=False, initializer_range=0.1,
    )  # fmt: skip
    torch.manual_seed(0)
    models = {
        VISION_LANGUAGE: Idefics3ForConditionalGeneration(config),
        TEXT_ENCODER: BertModel(BertConfig(vocab_size=1500, **sizes)),
    }
    for base, model in models.items():
        for vector in (p for p in model.parameters() if p.ndim == 1):  # or a misplaced bias would not show
            vector.data += 0.1 * torch.randn_like(vector)
        model.save_pretrained(folder / base.name)
        tokenizer.save(str(folder / base.name / "tokenizer.json"))
    # The published checkpoint keeps this where the transformers of its day wrote it.
    file = folder / VISION_LANGUAGE.name / "config.json"
    saved = json.loads(file.read_text())
    saved["text_config"]["rope_theta"] = saved["text_config"].pop("rope_parameters")["rope_theta"]
    file.write_text(json.dumps(saved))
    return folder


@pytest.fixture
def tiny(workshop, monkeypatch):
    monkeypatch.setenv("PHOTALE_BASE_MODELS", str(workshop))
    monkeypatch.setenv("PHOTALE_CACHE", str(workshop / "cache"))
    return workshop


@pytest.fixture
def trained(tiny):
    """A folder with every part, trained on the tiny models."""
    if not (tiny / "trained").exists():
        for part in PARTS:
            train(tiny / f"{part}.toml", tiny, tiny / "trained")
    return tiny / "trained"


class StandIn:
    def __init__(self):
        self.written = 0

    def occasion(self, brief):
        return "a drawing class"

    def narrate(self, brief, rng, candidates, kept, unwanted):
        self.brief = brief
        for _ in range(len(brief.captions) - len(kept)):
            self.written += 1
            yield [Candidate(f"Zoë drew {n}.", 0, {"relevance": 0.12345}) for n in rng.integers(10**9, size=candidates)]


@pytest.fixture
def storyteller(trained, monkeypatch):
    """Every part is tiny but real, but for the narrator, which at that size writes no sound sentence."""
    monkeypatch.setattr(Models, "narrator", StandIn())
    return Storyteller(trained)


@pytest.fixture
def tell(cli, trained, storyteller):
    return lambda *arguments: cli("tell", "--model", trained, *arguments)
