"""How a story's time grows with the interface and the input, as ratios to five small photos through a warm API.

python benchmarks/sizes.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from caches import empty_cache
from PIL import Image

import photale

PHOTOS = sorted((Path(__file__).parents[1] / "examples/photos").iterdir())


def seconds(job, *arguments, **options):
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def main(captions):
    def cold(job, *arguments, **options):
        captions.unlink(missing_ok=True)
        return seconds(job, *arguments, **options)

    storyteller = photale.Storyteller()
    storyteller.tell(PHOTOS[:1], seed=0)
    base = cold(storyteller.tell, PHOTOS, seed=0)
    print(f"five small photos, warm: {base:.1f} s")
    print(f"the same photos again: {seconds(storyteller.tell, PHOTOS, seed=1) / base:.2f}x")
    print(f"their captions alone: {cold(list, photale.caption(PHOTOS)) / base:.2f}x, with loading")
    command = [sys.executable, "-m", "photale", "tell", "--seed", "0", *PHOTOS]
    print(f"the whole command: {cold(subprocess.run, command, check=True, capture_output=True) / base:.2f}x")
    with tempfile.TemporaryDirectory() as folder:
        for photo in PHOTOS:
            Image.open(photo).resize((4000, 3000)).save(Path(folder, photo.name), quality=92)
        print(f"five 12-megapixel JPEGs: {cold(storyteller.tell, folder, seed=0) / base:.2f}x")


if __name__ == "__main__":
    with empty_cache() as file:
        main(file)
