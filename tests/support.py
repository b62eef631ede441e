"""What several test modules share."""

import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the corpora in ../shared are absent")
ENCODER_MODELS = sorted(path.name for path in ROOT.glob("src/congruo/models/*-*"))


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def conllu(*sentences, name="doc", header="eid-etype-head-other"):
    """A document from sentences like "Ida/(e1) ran": each word with its Entity value."""
    lines = [f"# newdoc id = {name}", f"# global.Entity = {header}"]
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = {name}-{number}")
        for index, word in enumerate(sentence.split(), 1):
            form, _, entity = word.partition("/")
            lines.append(
                "\t".join([str(index), form, *"_" * 7, f"Entity={entity}" if entity else "_"])
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def tabbed(text):
    """CoNLL-U written with runs of spaces for tabs."""
    lines = [line.strip() for line in text.strip().splitlines()]
    return "\n".join(x if x[:1] == "#" else re.sub(" +", "\t", x) for x in lines) + "\n\n"


def assert_valid_corefud(path, lang):
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", lang, "--level", "2"]
    result = subprocess.run([*command, "--coref", path], capture_output=True, text=True)
    assert result.returncode == 0, (result.stdout + result.stderr)[-3000:]


@functools.cache
def resolver(model, **options):
    import congruo

    return congruo.load(ROOT / model if "/" in model else model, **options)


def encoder_resolver(model):
    """Skips without the model's encoder. A large one is fetched only for `make test-large`."""
    import congruo
    from congruo.coref.scorers.model import load_model

    hub = pytest.importorskip("huggingface_hub", reason="the extra `accurate` is not installed")
    if model.endswith("-large") and not os.environ.get("FETCH_LARGE"):
        encoder = load_model(model).encoder
        if not hub.try_to_load_from_cache(
            encoder.name, "model.safetensors", revision=encoder.revision
        ):
            pytest.skip(f"{encoder.name} is not in the cache; `make test-large` fetches it")
    try:
        return resolver(model)
    except congruo.CongruoError as error:
        if "could not be fetched" not in str(error):
            raise
        pytest.skip("the encoder cannot be fetched here")


def chains(document):
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def analysed(lang, text):
    from congruo.coref.lang import LANGUAGES
    from congruo.coref.mentions.analysis import analyse
    from congruo.coref.parsing.parser import parse
    from congruo.document import Document

    language = LANGUAGES[lang]
    return analyse(parse(Document(text), language), language, resolver(lang)._model.lexicon)
