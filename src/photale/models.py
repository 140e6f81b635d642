"""The default parts, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

from photale.captioning.cache import CachedCaptioner
from photale.captioning.captioner import EDITION, Captioner, VisionLanguageCaptioner
from photale.critics.panel import Critics
from photale.emotion.analyser import Analyser, EncoderAnalyser
from photale.emotion.generator import EmotionGenerator
from photale.engine.decoder import Decoder
from photale.engine.encoder import Classifier, TextEncoder
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.store import cache_folder, prepared
from photale.engine.vision import VisionTower
from photale.errors import ModelError
from photale.files import digest
from photale.narration.narrator import AdapterNarrator, Narrator
from photale.parts import Tensors, find_part, has_parts, load_part
from photale.photos.folders import PathLike


class Models:
    """`folder` is one that `photale train` wrote. Any part that it lacks is the shipped one."""

    def __init__(self, folder: PathLike | None = None) -> None:
        self._folder = None if folder is None else Path(folder).expanduser()
        if self._folder and not has_parts(self._folder):
            raise ModelError(f"{folder} is not a folder with a part that `photale train` wrote")

    @cached_property
    def captioner(self) -> CachedCaptioner:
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
    def critics(self) -> Critics:
        return Critics(Classifier(self.encoder, load_part("critics", self._folder)), self.analyser)

    @cached_property
    def narrator(self) -> Narrator:
        return self.narrator_of(load_part("narrator", self._folder))

    def narrator_of(self, adapter: Tensors) -> AdapterNarrator:
        return AdapterNarrator(self._decoder, adapter, self.critics)

    @cached_property
    def encoder(self) -> TextEncoder:
        return TextEncoder(prepared(TEXT_ENCODER))

    @cached_property
    def _captioner(self) -> Captioner:
        vision = VisionTower(find_part("vision", self._folder))
        return VisionLanguageCaptioner(vision, self._decoder, load_part("captioner", self._folder))

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(prepared(VISION_LANGUAGE))
