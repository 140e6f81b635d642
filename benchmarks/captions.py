"""Caption a test set, and compare with what people wrote.

python benchmarks/captions.py DATA coco|flickr8k|vist [--model DIR] [--photos N] > captions.jsonl
"""

import argparse
import json
import re
import sys
from pathlib import Path

import photale
from photale.evaluation.cider import Cider
from photale.evaluation.intervals import bootstrap
from photale.training.photo_sets import read_coco, read_flickr8k

# COCO's 80 kinds of object, each with the words for it.
OBJECTS = """person people man men woman women boy girl child children kid baby player guy lady ladies couple crowd
  surfer skier snowboarder skateboarder rider batter pitcher catcher someone male female family friend adult worker;
bicycle bike; car vehicle van taxi; motorcycle motorbike bike scooter; airplane plane jet aircraft; bus;
train locomotive; truck; boat ship sailboat; traffic_light stoplight; hydrant; stop_sign; parking_meter; bench;
bird duck seagull pigeon parrot; cat kitten; dog puppy; horse pony; sheep lamb; cow cattle bull; elephant; bear; zebra;
giraffe; backpack; umbrella; handbag purse; tie necktie; suitcase luggage; frisbee; ski skiing skier;
snowboard snowboarder snowboarding; ball; kite; bat; glove mitt; skateboard skateboarder skateboarding;
surfboard surfer surfing; racket racquet; bottle; wine_glass; cup mug; fork; knife; spoon; bowl; banana; apple;
sandwich burger; oranges; broccoli; carrot; hot_dog hotdog; pizza; donut doughnut; cake; chair; couch sofa;
potted_plant; bed; table desk; toilet; tv television monitor; laptop computer; mouse; remote controller; keyboard;
phone cellphone smartphone; microwave; oven stove; toaster; sink; refrigerator fridge; book; clock; vase; scissors;
teddy_bear; hair_dryer; toothbrush"""
KINDS = [re.compile(rf"\b({'|'.join(kind.split()).replace('_', ' ?')})(e?s)?\b", re.I) for kind in OBJECTS.split(";")]


def read_vist(data):
    stories = map(json.loads, (data / "vist/test.jsonl").read_text("utf-8").splitlines())
    captions = {
        photo: own for story in stories for photo, own in zip(story["photo_ids"], story["captions"], strict=True)
    }
    return {path: captions[path.stem] for path in sorted((data / "vist/photos").iterdir()) if captions.get(path.stem)}


def unsupported(caption, references):
    """Whether it names a kind of object that no reference names. People skip things, so this errs high."""
    return any(kind.search(caption) and not kind.search(" ".join(references)) for kind in KINDS)


def main(data, name, model, photos):
    if name == "vist":
        references = read_vist(data)
    else:
        read = read_coco(data, "val") if name == "coco" else read_flickr8k(data, "test")
        references = {photo.path: photo.captions for photo in read}
    texts, wanted = [], []
    for item in photale.caption(list(references)[:photos], model, progress=True):
        print(json.dumps({"photo": item.photo, "caption": item.caption}), flush=True)
        texts.append(item.caption)
        wanted.append(references[Path(item.photo)])
    print("CIDEr:", bootstrap(Cider(list(references.values())).scores(texts, wanted)), file=sys.stderr)
    flags = [100 * unsupported(*pair) for pair in zip(texts, wanted, strict=True)]
    print("% with an object that no reference names:", bootstrap(flags), file=sys.stderr)
    print("words:", bootstrap([len(text.split()) for text in texts]), file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("name", choices=["coco", "flickr8k", "vist"])
    parser.add_argument("--model")
    parser.add_argument("--photos", type=int, help="only the first so many")
    main(**vars(parser.parse_args()))
