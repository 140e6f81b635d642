"""A blind reading: readers who see the photos rate shuffled, unnamed stories.

python benchmarks/reading.py prepare DATA FOLDER NAME=STORIES.jsonl...
python benchmarks/reading.py tally FOLDER

`prepare` takes the stories that `photale evaluate` wrote, and fills FOLDER/readers, which is all that a reader may
see. `tally` reads the ratings that the readers left there.
"""

import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from PIL import Image, ImageOps

from photale.evaluation.intervals import bootstrap
from photale.evaluation.sequences import read_sequences

PUBLISHED = ["tapm", "arel", "llava_1_6"]
SCALES = ["truth", "coherence", "feeling", "overall"]
SIDE = 500

BRIEF = """Each NN.png shows five photos from someone's album, in reading order, and NN.txt has several stories for
them. Rate every story on its own merits, from 1 (bad) to 5 (excellent):

- truth: it fits what the photos show, and says nothing that they contradict
- coherence: it makes sense, and reads as one story
- feeling: it has feeling, and the feeling suits the photos
- overall: how good it is as this album's story
- print: true if the album's owner would print it under the photos unchanged, else false

Take a placeholder such as [male] or [location] for the right name. Write one line of JSON for each story into a file
named ratings-YOURNAME.jsonl:
{"album": "01", "story": "A", "truth": 3, "coherence": 4, "feeling": 2, "overall": 3, "print": false, "fault": "..."}
"""


def plain(sentences):
    """Some systems write in lower case and space their marks, which would give them away."""
    sentences = [re.sub(r" (?=[.,!?]|'\w|n't)", "", re.sub(r"\bi\b", "I", text.strip())) for text in sentences]
    return " ".join(text[:1].upper() + text[1:] for text in sentences)


def prepare(data, folder, *ours):
    told = {name: Path(file).read_text("utf-8").splitlines() for name, file in (pair.split("=") for pair in ours)}
    (readers := Path(folder, "readers")).mkdir(parents=True)
    (readers / "brief.md").write_text(BRIEF)
    key, rng = {}, random.Random(0)
    for index, sequence in enumerate(read_sequences(Path(data))):
        album = f"{index + 1:02}"
        stories = {name: [s["sentence"] for s in json.loads(lines[index])["scenes"]] for name, lines in told.items()}
        stories |= {name: sequence.published[name] for name in PUBLISHED if name in sequence.published} | {
            "human": sequence.human[0]
        }
        key[album] = dict(zip("ABCDEFGHIJ", rng.sample(list(stories), len(stories)), strict=False))
        text = "".join(f"{letter}. {plain(stories[name])}\n\n" for letter, name in key[album].items())
        (readers / f"{album}.txt").write_text(text, "utf-8")
        sheet = Image.new("RGB", (3 * SIDE, 2 * SIDE), "white")
        for place, photo in enumerate(sequence.photos):
            sheet.paste(ImageOps.contain(Image.open(photo), (SIDE - 10,) * 2), (place % 3 * SIDE, place // 3 * SIDE))
        sheet.save(readers / f"{album}.png")
    Path(folder, "key.json").write_text(json.dumps(key))


def tally(folder):
    key, ratings = json.loads(Path(folder, "key.json").read_bytes()), defaultdict(lambda: defaultdict(list))
    for file in Path(folder, "readers").glob("ratings-*.jsonl"):
        for rating in map(json.loads, file.read_text("utf-8").splitlines()):
            ratings[key[rating["album"]][rating["story"]]][rating["album"]].append(rating)
    for system, albums in sorted(ratings.items()):
        print(system)
        for scale, unit in [*((scale, 1) for scale in SCALES), ("print", 100)]:
            means = [unit * sum(rating[scale] for rating in own) / len(own) for own in albums.values()]
            print(f"  {scale}: {bootstrap(means)}")


if __name__ == "__main__":
    {"prepare": prepare, "tally": tally}[sys.argv[1]](*sys.argv[2:])
