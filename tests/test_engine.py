"""The engine computes what PyTorch computes."""

import numpy as np
import onnx
import pytest
import torch
from transformers import Idefics3ForConditionalGeneration

from photale.emotion.analyser import EncoderAnalyser
from photale.emotion.emotions import blend
from photale.emotion.generator import NOISE, EmotionGenerator
from photale.engine.beams import beam_search
from photale.engine.context import Context, search
from photale.engine.decoder import Batch, Decoder
from photale.engine.encoder import TextEncoder
from photale.engine.hub import TEXT_ENCODER, VISION_LANGUAGE
from photale.engine.memory import Pool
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


@pytest.mark.filterwarnings("ignore:Duplicate provider")
def test_vision_tower(reference, monkeypatch):
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    states = reference.model.vision_model(torch.tensor(pixels).permute(2, 0, 1)[None] / 127.5 - 1).last_hidden_state
    theirs = reference.model.connector(states)[0]
    assert 1e-4 < relative_error(VisionTower().embed(pixels), theirs) < 0.03
    monkeypatch.setattr("photale.engine.runtime.GPUS", ["CPUExecutionProvider"])  # a GPU gets the float32 tower
    assert relative_error(VisionTower().embed(pixels), theirs) < 1e-4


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


def test_a_continuation_is_not_read_again(decoder, monkeypatch):
    context, rng = Context(decoder, decoder.factors({}), rows=3), np.random.default_rng(0)
    last = context.generate(decoder.embed(TOKENS), lambda *_: int(rng.integers(1, 1500)), set(), 6)[-1]
    prompt = decoder.embed([*TOKENS, *last.tokens, 7])
    alone = Context(decoder, decoder.factors({})).read(prompt)
    read, run = [], Batch.run
    monkeypatch.setattr(Batch, "run", lambda batch, new, length: read.append(new.shape[1]) or run(batch, new, length))
    assert relative_error(context.read(prompt), torch.tensor(alone)) < 0.02
    assert read == [2]


@pytest.mark.parametrize("ends", [set(), set(range(0, 1500, 4))])
def test_beams_of_several_prompts_score_as_uncached_runs(decoder, ends):
    base, prompts = decoder.factors({}), [TOKENS, TOKENS[::-1], [token + 50 for token in TOKENS]]
    contexts = [Context(decoder, base) for _ in prompts]
    found = search(decoder, base, contexts, np.stack(list(map(decoder.embed, prompts))), 4, ends, 6)
    for prompt, beams in zip(prompts, found, strict=True):
        assert len({(*beam.tokens, beam.log_probability) for beam in beams}) == 4
        for beam in beams:
            starts = [decoder.embed(prompt + beam.tokens[:step]) for step in range(len(beam.tokens) + 1)]
            *steps, last = [log_softmax(Context(decoder, base).read(start)) for start in starts]
            rest = beam.log_probability - sum(map(np.take, steps, beam.tokens))
            assert np.abs((last[list(ends)] if beam.ended else 0) - rest).min() < 0.08
    assert any(beam.ended for beams in found for beam in beams) == bool(ends)


def test_no_two_neighbouring_weights_can_overflow_avx2(tiny):
    weights = map(onnx.numpy_helper.to_array, onnx.load(prepared(VISION_LANGUAGE) / "decoder.onnx").graph.initializer)
    pairs = [np.abs(w.astype(int)).reshape(-1, 2, w.shape[1]).sum(1).max() for w in weights if w.dtype == np.int8]
    assert pairs and 255 * max(pairs) < 2**15


def test_beams_find_what_greed_misses():
    after = {(): [1e-9, 0.6, 0.4], (1,): [0.4, 0.3, 0.3], (2,): [0.9, 0.05, 0.05]}

    def best(width):
        (beams,) = beam_search(
            np.log([after[()]]), lambda _, rows: np.log([after[(*r.tokens,)] for r in rows]), width, {0}, 2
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
    theirs = task.model(list(map(task.model.spell, texts))).softmax(-1)
    analyser = EncoderAnalyser(TextEncoder(prepared(TEXT_ENCODER)), task.export())
    assert relative_error(analyser.read(texts), theirs) < 0.02
    assert np.allclose(analyser.read(texts[:1]), analyser.read(texts)[:1], atol=2e-3)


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
        TextEncoder(prepared(TEXT_ENCODER)).factors(load_part("analyser"))


def test_memory_is_lent_again_only_when_no_view_of_it_is_left():
    pool = Pool()
    view = pool.take((4, 4))[1:]
    view[:] = 7
    assert not np.shares_memory(pool.take((4, 4)), view)
    del view
    assert max(array.max() for array in [pool.take((4, 4)), pool.take((4, 4))]) == 7


def test_sampling_never_draws_the_tail():
    rng, logits = np.random.default_rng(0), np.log([0.6, 0.3, 0.1])
    assert {sample(logits, 1.0, 0.25, rng) for _ in range(200)} == {0, 1}
