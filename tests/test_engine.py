"""The engine computes what PyTorch computes."""

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import Idefics3ForConditionalGeneration

from photale.emotion.analyser import EncoderAnalyser
from photale.emotion.emotions import blend
from photale.emotion.generator import NOISE, EmotionGenerator
from photale.engine.beams import beam_search
from photale.engine.decoder import Context, Decoder
from photale.engine.encoder import TextEncoder
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.sampling import log_softmax, sample
from photale.engine.store import prepared
from photale.engine.vision import VisionTower
from photale.errors import ModelError
from photale.parts import load_part
from photale.training.analyser import AnalyserTask
from photale.training.gan import Generator
from photale.training.lora import adapter_tensors, add_adapter, as_arrays
from photale.training.materials import Materials
from photale.training.recipe import read_recipe

TOKENS = list(range(300, 330))


def relative_error(ours, theirs):
    theirs = theirs.detach().numpy()
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


def shake_adapter(model):
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.2)


@pytest.fixture
def reference(tiny):
    torch.manual_seed(0)
    return Idefics3ForConditionalGeneration.from_pretrained(VISION_LANGUAGE.folder())


@pytest.fixture
def decoder(tiny):
    return Decoder(prepared(VISION_LANGUAGE))


def test_vision_tower(reference):
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    states = reference.model.vision_model(torch.tensor(pixels).permute(2, 0, 1)[None] / 127.5 - 1).last_hidden_state
    ours = VisionTower(prepared(VISION_LANGUAGE)).embed(Image.fromarray(pixels))
    assert relative_error(ours, reference.model.connector(states)[0]) < 1e-4


def test_decoder_with_and_without_an_adapter(tiny, reference, decoder):
    plain = reference(torch.tensor([TOKENS])).logits[0, -1]
    add_adapter(reference, "model.text_model.layers", read_recipe(tiny / "narrator.toml"))
    shake_adapter(reference)
    adapted = reference(torch.tensor([TOKENS])).logits[0, -1]
    ours = Context(decoder, decoder.factors(adapter_tensors(reference))).read(decoder.embed(TOKENS))
    assert relative_error(Context(decoder, decoder.factors({})).read(decoder.embed(TOKENS)), plain) < 0.04
    assert relative_error(ours, adapted) < 0.04
    assert relative_error(ours, plain) > 0.2


def test_cached_rows_equal_uncached_runs(decoder):
    context, rng = Context(decoder, decoder.factors({}), rows=3), np.random.default_rng(0)
    # A prompt that grows, outgrows the cache, changes in the middle, and comes again.
    for prompt in TOKENS, TOKENS * 8, [*TOKENS[:9], 5, 6], [*TOKENS[:9], 5, 6]:
        seen = []

        def choose(tokens, logits, seen=seen):
            seen.append((list(tokens), logits.copy()))
            return int(rng.integers(1, 1500))

        rows = context.generate(decoder.embed(prompt), choose, set(), 4)
        assert len({tuple(row.tokens) for row in rows}) == 3
        for tokens, logits in seen:
            alone = Context(decoder, decoder.factors({})).read(decoder.embed(prompt + tokens))
            assert relative_error(logits, torch.tensor(alone)) < 0.02


def test_beams_score_as_uncached_runs(decoder):
    beams = Context(decoder, decoder.factors({}), 4).search(decoder.embed(TOKENS), set(range(0, 1500, 3)), 6)
    assert len({(*beam.tokens, beam.log_probability) for beam in beams}) == 4
    beams = Context(decoder, decoder.factors({}), 4).search(decoder.embed(TOKENS), set(), 5)
    for beam in beams:
        prompts = [decoder.embed(TOKENS + beam.tokens[:step]) for step in range(5)]
        steps = [log_softmax(Context(decoder, decoder.factors({})).read(prompt)) for prompt in prompts]
        assert not beam.ended
        assert beam.log_probability == pytest.approx(sum(map(np.take, steps, beam.tokens)), abs=0.05)


def test_beams_find_what_greed_misses():
    after = {(): [1e-9, 0.6, 0.4], (1,): [0.4, 0.3, 0.3], (2,): [0.9, 0.05, 0.05]}

    def best(width):
        beams = beam_search(
            np.log(after[()]), lambda _, rows: np.log([after[(*r.tokens,)] for r in rows]), width, {0}, 2
        )
        return max(beams, key=lambda beam: beam.log_probability).tokens

    assert (best(1), best(2)) == ([1], [2])


def test_a_row_stops_at_its_end_token(decoder):
    script = iter([7, 9, 8, 8, 8])
    first, second = Context(decoder, decoder.factors({}), 2).generate(
        decoder.embed(TOKENS), lambda *_: next(script), {9}, 4
    )
    assert (first.tokens, first.ended, second.tokens, second.ended) == ([7, 8, 8, 8], False, [], True)


def test_analyser_alone_and_in_a_batch(tiny):
    task = AnalyserTask(Materials(read_recipe(tiny / "analyser.toml"), tiny, tiny, tiny))
    shake_adapter(task.model)
    texts = ["We laughed.", "They were sad to go home.", "We cried."]
    theirs = task._logits(task._examples([], [(text, ["joy"]) for text in texts])).softmax(-1)
    analyser = EncoderAnalyser(TextEncoder(prepared(TEXT_ENCODER)), task.export())
    assert relative_error(analyser.read(texts), theirs) < 1e-4
    assert relative_error(analyser.read(texts[1:2]), theirs[1:2]) < 1e-4


def test_generator():
    torch.manual_seed(0)
    model = Generator(10).eval()
    scenes, noise = torch.randn(1, 3, 10), torch.randn(1, 3, NOISE)
    arc = np.stack([0 * blend("joy"), blend("joy"), blend("fear", "awe"), blend("calm")])
    theirs, _ = model(scenes, noise, torch.tensor(arc[None, 1:]))
    generator, state = EmotionGenerator(None, as_arrays(model.state_dict())), np.zeros(128)
    for index in range(3):
        ours, state = generator.step(scenes[0, index].numpy(), noise[0, index].numpy(), arc[index], state)
        assert relative_error(ours, theirs[0, index]) < 1e-4


def test_an_adapter_for_another_base_model_is_refused(tiny):
    with pytest.raises(ModelError, match="another base model"):
        TextEncoder(prepared(TEXT_ENCODER)).encode(["Hello"], load_part("analyser"))


def test_sampling_never_draws_the_tail():
    rng, logits = np.random.default_rng(0), np.log([0.6, 0.3, 0.1])
    assert {sample(logits, 1.0, 0.25, rng) for _ in range(200)} == {0, 1}
