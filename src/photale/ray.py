"""The captioner as a stage of Ray Data, for libraries that outgrow one machine."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow
from ray.data import ActorPoolStrategy, Dataset

from photale.errors import InputError
from photale.models import Models
from photale.photos.folders import PathLike

BATCH = 10


def caption_dataset(
    photos: Dataset, workers: int | None = None, cores: int = 1, model: PathLike | None = None
) -> Dataset:
    """Add the columns `caption` and `error` to rows that have a `path`, or the file's `bytes`, which are dropped.

    Each of the `workers` uses `cores`. By default their number grows to fill the cluster.
    """
    return photos.map_batches(
        _Stage,
        fn_constructor_args=[model and Path(model).expanduser().absolute()],
        compute=ActorPoolStrategy(size=workers),
        num_cpus=cores,  # which Ray passes on to the engine as OMP_NUM_THREADS
        batch_size=BATCH,
        batch_format="pyarrow",
    )


class _Stage:
    def __init__(self, model: Path | None) -> None:
        self._captioner = Models(model).captioner

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        if not {"path", "bytes"} & set(batch.column_names):
            raise InputError("the photos need a column named path or bytes")
        outcomes = zip(*self._captions(batch.to_pylist()), strict=True)
        for name, values in zip(("caption", "error"), outcomes, strict=True):
            batch = batch.select([column for column in batch.column_names if column not in (name, "bytes")])
            batch = batch.append_column(name, pyarrow.array(values, pyarrow.string()))
        return batch

    def _captions(self, rows: list[dict[str, Any]]) -> Iterator[tuple[str | None, str | None]]:
        names = [row.get("path") or "the photo" for row in rows]
        photos = list(map(Path, names))
        with TemporaryDirectory() as folder:
            for index, row in enumerate(rows):
                if row.get("bytes") is not None:
                    photos[index] = Path(folder, str(index))
                    photos[index].write_bytes(row["bytes"])
            for name, (photo, sight) in zip(names, self._captioner.captions(photos), strict=True):
                if isinstance(sight, InputError):
                    yield None, str(sight).replace(str(photo), name)
                else:
                    yield sight.caption, None
