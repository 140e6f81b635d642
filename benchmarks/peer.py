"""The peer: SmolVLM-500M through transformers, in bfloat16, with image splitting off.

python benchmarks/peer.py PHOTO...
"""

import sys

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from photale.engine.hub import VISION_LANGUAGE

STORY_TOKENS = 90


class Peer:
    def __init__(self):
        name, revision = VISION_LANGUAGE.repo, VISION_LANGUAGE.revision
        self.processor = AutoProcessor.from_pretrained(name, revision=revision, do_image_splitting=False)
        self.processor.tokenizer.padding_side = "left"
        self.model = AutoModelForImageTextToText.from_pretrained(name, revision=revision, dtype=torch.bfloat16)

    def tell(self, photos):
        request = "Write a story about these photos, one sentence for each."
        return self._answer([photos], request, "", min_new_tokens=STORY_TOKENS, max_new_tokens=STORY_TOKENS)[0]

    def caption(self, photos, batch):
        """Begun with "A" and ended at the first full stop, so that they are as short as ours."""
        options = {"max_new_tokens": 32, "eos_token_id": self.processor.tokenizer.encode(".<end_of_utterance>")}
        batches = ([[photo] for photo in photos[start : start + batch]] for start in range(0, len(photos), batch))
        return [text for albums in batches for text in self._answer(albums, "Write a short caption.", " A", **options)]

    def _answer(self, albums, request, opening, **options):
        content = [*[{"type": "image"}] * len(albums[0]), {"type": "text", "text": request}]
        prompt = self.processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        images = [[Image.open(photo).convert("RGB") for photo in album] for album in albums]
        inputs = self.processor(text=[prompt + opening] * len(albums), images=images, return_tensors="pt", padding=True)
        tokens = self.model.generate(**inputs.to(torch.bfloat16), do_sample=False, **options)
        return self.processor.batch_decode(tokens[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)


if __name__ == "__main__":
    print(Peer().tell(sys.argv[1:]))
