import json
import os
import subprocess
import sys

import photale

CLUSTER = """
import json, sys, ray
from photale.ray import caption_dataset
model, *paths = sys.argv[1:]
ray.init(address="local", num_cpus=3, include_dashboard=False, object_store_memory=200_000_000)
sources = ray.data.from_items([{"path": path} for path in paths]), ray.data.read_binary_files(paths, include_paths=True)
for photos in sources:
    rows = caption_dataset(photos.materialize(), workers=2, model=model).take_all()
    print("ROWS", json.dumps(sorted(rows, key=lambda row: row["path"])))
print("WORKERS", sum("_Stage" in actor["ActorClassName"] for actor in ray._private.state.actors().values()))
"""


def test_two_workers_give_the_captions_of_one_process(trained, photo, tmp_path):
    photos = [photo(f"{index:02}.jpg", colour=(12 * index, 0, 99)) for index in range(20)]
    (bad := tmp_path / "bad.jpg").write_text("words")
    # Without this file Ray asks the network which cloud it is in, and without the last variable it leaves loopback.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    quiet = {"HOME": str(tmp_path), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    command = [sys.executable, "-c", CLUSTER, trained, *photos, bad]
    done = subprocess.run(command, env=os.environ | quiet, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr

    wanted = [{"path": c.photo, "caption": c.caption, "error": None} for c in photale.caption(photos, trained)]
    results = [json.loads(line[4:]) for line in done.stdout.splitlines() if line.startswith("ROWS")]
    assert [rows[:-1] for rows in results] == [wanted, wanted]
    assert all(rows[-1]["caption"] is None and str(bad) in rows[-1]["error"] for rows in results)
    assert "WORKERS 4" in done.stdout
