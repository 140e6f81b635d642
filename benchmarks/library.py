"""Peak memory and time of `photale caption --xmp` on 1,000 and on 8,000 photos, first and again.

python benchmarks/library.py DATA [--model DIR]

It copies Flickr8k's photos into a temporary library, and starts with no cached caption.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from caches import empty_cache


def run(*arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "photale", "caption", "--xmp", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(data, *options):
    photos, base = sorted(Path(data, "flickr8k/images").iterdir()), None
    for count in 1000, 8000:
        with tempfile.TemporaryDirectory() as library, empty_cache():
            for photo in photos[:count]:
                shutil.copyfile(photo, Path(library, photo.name))
            for name in "first", "again":
                seconds, megabytes = run(library, *options)
                base = base or seconds
                print(f"{count} photos, {name}: {seconds / base:.2f}x the time ({seconds:.0f} s), {megabytes:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
