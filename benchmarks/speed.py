"""Photale against its peer, turn by turn in one run, at default settings and with no caption cached.

python benchmarks/speed.py DATA [PHOTOS_TO_CAPTION]

The stories are of VIST test sequences, another in each round, and the captions of Flickr8k's and COCO's photos.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from caches import empty_cache
from peer import Peer
from PIL import Image

import photale
from photale.evaluation.sequences import read_sequences

ROUNDS = 3
BATCHES = (1, 4, 8, 16)
MEMORY = "import resource, subprocess as s, sys; s.run(sys.argv[1:]); print(resource.getrusage(-1).ru_maxrss)"


def seconds(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def process(*arguments):
    env = os.environ | {"HF_HUB_OFFLINE": "1"}
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=env).stdout


def enlarged(photos, folder, suffix):
    """With grain, or they would be far smaller than a camera's files."""
    grain = Image.effect_noise((4000, 3000), 60).convert("RGB")
    files = [Path(folder, f"{photo.stem}.{suffix}") for photo in photos]
    for photo, file in zip(photos, files, strict=True):
        large = Image.blend(Image.open(photo).convert("RGB").resize(grain.size), grain, 0.06)
        large.save(file, **{"quality": 92} if suffix == "jpg" else {"enc_params": {"preset": "ultrafast"}})
    return files


def main(captions, data, count="200"):
    def cold(job, *arguments):
        captions.unlink(missing_ok=True)
        return seconds(job, *arguments)

    albums = [sequence.photos for sequence in read_sequences(Path(data))]
    ours, peer, times = photale.Storyteller(), Peer(), defaultdict(list)
    ours.tell(albums[-1], seed=0)
    peer.caption(albums[-1][:1], 1)
    for photos in albums[:ROUNDS]:
        times["peer"].append(seconds(peer.tell, photos))
        times["warm"].append(cold(ours.tell, photos))
        times["other emotions"].append(seconds(ours.tell, photos, "calm,joy,awe"))
        story = ours.tell(photos)
        times["one sentence"].append(statistics.fmean(seconds(ours.rewrite, story, index) for index in range(5)))
    story = statistics.median(times.pop("peer"))
    print(f"the peer's story takes {story:.1f} s; times as fast:")
    for name, own in times.items():
        print(f"  {name}: {story / statistics.median(own):.1f}x")

    command = ["-m", "photale", "tell", *albums[0]]
    theirs = seconds(process, Path(__file__).with_name("peer.py"), *albums[0])
    print(f"  the whole process, against the peer's: {theirs / cold(process, *command):.1f}x")

    library = [*sorted(Path(data).glob("coco/*2017/*.jpg")), *sorted(Path(data).glob("flickr8k/images/*"))][
        : int(count)
    ]
    paces = {batch: seconds(peer.caption, library[: max(batch, 4)], batch) / max(batch, 4) for batch in BATCHES}
    best, pace = min(paces, key=paces.get), cold(list, photale.caption(library)) / len(library)
    print(f"  {len(library)} captions, against the peer's pace in batches of {best}: {paces[best] / pace:.1f}x")

    small = statistics.median(times["warm"])
    print(f"five photos take {small:.1f} s; times as long:")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in "jpg", "heic":
            large = enlarged(albums[0], folder, suffix)
            ratio = cold(ours.tell, large, None, None, None, 0) / cold(ours.tell, albums[0], None, None, None, 0)
            print(f"  12-megapixel {suffix}: {ratio:.2f}x")
    print(f"  50 photos: {cold(ours.tell, [photo for photos in albums[:10] for photo in photos]) / small:.1f}x")
    captions.unlink()
    print(
        f"peak memory of the command: {int(process('-c', MEMORY, sys.executable, *command).split()[-1]) / 1e6:.2f} GB"
    )


if __name__ == "__main__":
    with empty_cache() as file:
        main(file, *sys.argv[1:])
