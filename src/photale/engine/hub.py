"""Where the base models come from: a folder, the local Hub cache, or, once, the Hub."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from photale.errors import ModelError

log = logging.getLogger(__name__)

FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class BaseModel:
    repo: str
    revision: str
    size: str

    @property
    def name(self) -> str:
        return self.repo.split("/")[1]

    def folder(self) -> Path:
        """The folder that holds this model's files, downloading them only if they are absent."""
        if root := os.environ.get("PHOTALE_BASE_MODELS"):
            folder = Path(root).expanduser() / self.name
            for file in FILES:
                if not (folder / file).is_file():
                    raise ModelError(f"PHOTALE_BASE_MODELS is set, but {folder / file} does not exist")
            return folder
        return [self._fetch(file) for file in FILES][-1].parent

    def _fetch(self, file: str) -> Path:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

        cached = try_to_load_from_cache(self.repo, file, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        try:
            # Offline this fails at once, where the download would retry aloud for half a minute.
            get_hf_file_metadata(hf_hub_url(self.repo, file, revision=self.revision))
            if file == FILES[-1]:
                log.info("Downloading %s (%s), once", self.repo, self.size)
            return Path(hf_hub_download(self.repo, file, revision=self.revision, tqdm_class=tqdm))
        except Exception as error:  # the client lets its HTTP library's own errors through
            cause = getattr(error, "strerror", None) or "huggingface.co is out of reach"
            raise ModelError(
                f"{self.name} is not on this computer and cannot be downloaded ({cause}): "
                "run `photale download` once while online, or set PHOTALE_BASE_MODELS to a folder that holds it"
            ) from error


VISION_LANGUAGE = BaseModel("HuggingFaceTB/SmolVLM-500M-Instruct", "753c1752602b5e739af7a7fa6947a635051897a3", "1 GB")
TEXT_ENCODER = BaseModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "90 MB")
