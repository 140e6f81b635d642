"""The captioner as a stage of Ray Data, for libraries that outgrow one machine."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow
from ray.data import ActorPoolStrategy, Dataset

from photale.errors import InputError
from photale.models import Models
from photale.photos.folders import PathLike

BATCH = 8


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
        for name, values in zip(
            ("caption", "error"), zip(*map(self._caption, batch.to_pylist()), strict=True), strict=True
        ):
            batch = batch.select([column for column in batch.column_names if column not in (name, "bytes")])
            batch = batch.append_column(name, pyarrow.array(values, pyarrow.string()))
        return batch

    def _caption(self, row: dict[str, Any]) -> tuple[str | None, str | None]:
        with TemporaryDirectory() as folder:
            name = row.get("path") or "the photo"
            photo = Path(folder, "photo") if row.get("bytes") is not None else Path(name)
            if row.get("bytes") is not None:
                photo.write_bytes(row["bytes"])
            try:
                return self._captioner.caption(photo), None
            except InputError as error:
                return None, str(error).replace(str(photo), name)
