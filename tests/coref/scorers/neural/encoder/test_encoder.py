import numpy as np
import pytest
from support import analysed, chains, conllu

import congruo
from congruo.coref.scorers.model import load_model
from congruo.coref.scorers.neural.encoder.context import Context, Encoder, read_excerpts
from congruo.coref.scorers.neural.encoder.runtime import Transformer, load_transformer
from congruo.coref.training.contexts import read_whole, scale


def test_states_and_attention_are_those_of_transformers(tiny):
    folder, oracle = tiny
    ids = [4, 6, 7, 8, 12, 9, 10, 11]
    reading, expected = load_transformer(folder, 3).run(ids), oracle(ids)
    states = expected.last_hidden_state[0, 1:-1].detach().numpy()
    assert np.abs(reading.mean_state([3]) - states).mean() < 0.05
    attention = expected.attentions[1][0, 1, 1:-1, 1:-1].detach().numpy()
    assert np.abs(reading.attention(5, np.arange(len(ids))) - attention).max() < 0.05


def test_a_gpu_is_asked_for_first_and_gets_the_weights_unrounded(tiny, monkeypatch):
    """The graph that it would get runs on the CPU here."""
    import onnxruntime

    start, asked = onnxruntime.InferenceSession, []

    def on_the_cpu(graph, options, providers, **more):
        asked.extend(providers)
        return start(graph, options, providers[-1:], **more)

    offered = ["CPUExecutionProvider", "CUDAExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(onnxruntime, "InferenceSession", on_the_cpu)
    folder, oracle = tiny
    ids = [4, 6, 7, 8, 12, 9, 10, 11]
    states = oracle(ids).last_hidden_state[0, 1:-1].detach().numpy()
    assert np.abs(Transformer(folder, 3).run(ids).mean_state([3]) - states).max() < 1e-4
    assert asked == offered[::-1]


def test_every_word_of_a_long_text_gets_a_vector_and_every_markable_its_attention(tiny):
    encoder = Encoder(tiny[0], 3, [0, 5], load_transformer(tiny[0], 3).fingerprint)
    whole = read_whole(analysed("en", "Mary bought a car. Someone was happy. " * 150), encoder)
    assert whole.vectors.any(axis=1).all()
    assert whole.attention[1:, 0].any(axis=1).all()


def test_a_text_read_window_by_window_gets_the_context_that_training_saw(tiny):
    encoder = Encoder(tiny[0], 3, [0, 5], load_transformer(tiny[0], 3).fingerprint)
    analysis = analysed("en", "Mary bought a car. Someone was happy. " * 150)
    spread = scale([analysis], encoder, None)
    used = Context(analysis, read_excerpts(analysis, encoder), spread)
    trained = Context(analysis, [read_whole(analysis, encoder)], spread)
    assert np.abs(used.vectors.astype(int) - trained.vectors).max() <= 1
    assert np.abs(used.attention.astype(int) - trained.attention).max() <= 1
    assert used.vectors.std() == pytest.approx(16, abs=1)


def test_another_encoder_is_refused(tiny):
    with pytest.raises(congruo.CongruoError, match="has changed"):
        Encoder(tiny[0], 3, [0], "0123").load()


@pytest.mark.parametrize(("options", "networks"), [("", 2), (",rank=2", 1)])
def test_a_stopped_run_resumes_to_the_same_weights(
    tiny, run, tmp_path, monkeypatch, options, networks
):
    from congruo.coref.training import checkpoint

    story = conllu("Mary/(e1) bought a car .", "Someone/(e1) was happy .")
    (tmp_path / "c.conllu").write_text(
        "".join(story.replace("doc", f"doc{k}").replace(f"newdoc{k}", "newdoc") for k in range(6))
    )
    command = ["train", tmp_path / "c.conllu", "--encoder", tiny[0] + options]
    command += ["--epochs", 6, "--networks", networks]
    assert run(*command, "-o", tmp_path / "whole")[0] == 0
    save = checkpoint.Checkpoint.save

    def stop_at_ten(self, step, last):
        save(self, step, last=step == 10)
        if step == 10:
            raise KeyboardInterrupt

    command += ["--checkpoints", tmp_path / "state", "-o", tmp_path / "resumed"]
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "save", stop_at_ten)
        assert run(*command)[0] != 0
    assert ": 11/36" in next(line for line in run(*command)[2].splitlines() if "Training" in line)
    whole, resumed = (load_model(tmp_path / name).weights for name in ("whole", "resumed"))
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
    assert chains(congruo.load(tmp_path / "resumed")("Mary bought a car. Someone was happy.")) == [
        ["Mary", "Someone"]
    ]
