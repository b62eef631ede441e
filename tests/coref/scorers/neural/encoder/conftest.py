import pytest

WORDS = "<s> <pad> </s> <unk> Mary John bought a car Someone was happy .".split()


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A random encoder in the hub's layout, and the library that is its oracle."""
    transformers = pytest.importorskip("transformers", reason="the oracle is not installed")
    torch = pytest.importorskip("torch", reason="the oracle needs PyTorch")
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=len(WORDS),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=4,
        intermediate_size=64,
        max_position_embeddings=514,
        initializer_range=0.2,
        attn_implementation="eager",
    )
    model = transformers.RobertaModel(config).eval()
    model.save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({w: k for k, w in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder), lambda ids: model(torch.tensor([[0, *ids, 2]]), output_attentions=True)
