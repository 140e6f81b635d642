"""The default parts, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path
from typing import get_args

from photale.captioning.cache import CachedCaptioner
from photale.captioning.captioner import EDITION, Captioner, VisionLanguageCaptioner
from photale.emotion.analyser import Analyser, EncoderAnalyser
from photale.emotion.generator import EmotionGenerator
from photale.engine.decoder import Decoder
from photale.engine.encoder import TextEncoder
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.store import cache_folder, prepared
from photale.engine.vision import VisionTower
from photale.errors import ModelError
from photale.files import digest
from photale.narration.narrator import AdapterNarrator, Narrator
from photale.narration.ranker import Ranker
from photale.parts import Part, find_part, load_part, part_file
from photale.photos.folders import PathLike


class Models:
    """`folder` is one that `photale train` wrote. Any part that it lacks is the shipped one."""

    def __init__(self, folder: PathLike | None = None) -> None:
        self._folder = None if folder is None else Path(folder).expanduser()
        if self._folder and not any(part_file(part, self._folder).is_file() for part in get_args(Part)):
            raise ModelError(f"{folder} is not a folder with a part that `photale train` wrote")

    @cached_property
    def captioner(self) -> Captioner:
        files = filter(None, [find_part("captioner", self._folder), find_part("vision", self._folder)])
        model = "-".join([str(EDITION), VISION_LANGUAGE.revision[:12], *(digest(file)[:16] for file in files)])
        return CachedCaptioner(cache_folder() / "captions.sqlite", model, lambda: self._captioner)

    @cached_property
    def analyser(self) -> Analyser:
        return EncoderAnalyser(self.encoder, load_part("analyser", self._folder))

    @cached_property
    def generator(self) -> EmotionGenerator:
        return EmotionGenerator(self.encoder, load_part("generator", self._folder))

    @cached_property
    def narrator(self) -> Narrator:
        adapter = load_part("narrator", self._folder)
        return AdapterNarrator(self._decoder, adapter, Ranker(self.encoder, self.analyser))

    @cached_property
    def encoder(self) -> TextEncoder:
        return TextEncoder(prepared(TEXT_ENCODER))

    @cached_property
    def _captioner(self) -> Captioner:
        vision = VisionTower(prepared(VISION_LANGUAGE, find_part("vision", self._folder)))
        return VisionLanguageCaptioner(vision, self._decoder, load_part("captioner", self._folder))

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(prepared(VISION_LANGUAGE))
