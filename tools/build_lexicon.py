"""Build the German and English lexicons that the models carry.

    python tools/build_lexicon.py WORDNET_FOLDER wn-wikt-deu.tab src/congruo/models

Needs the `train` extra, transformers and wordfreq. A word's vector joins two views: its vector in
spaCy's large pipeline (German rotated onto English over Wiktionary's translations) and its
encoding by a multilingual sentence model. Small probes predict class and gender from that vector,
so words that no dictionary lists get them too.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path

import gender_seeds as seeds
import numpy as np
import torch
from scipy.linalg import orthogonal_procrustes
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from spacy.vocab import Vocab
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

from congruo.coref.lang.lexicon import CLASSES
from congruo.coref.parsing.pipelines import locate

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZE = {"en": 80_000, "de": 120_000}
PARTS, PART_WIDTH = 40, 4
# WordNet's lexicographer files, by number.
FILES = {
    "person": [18],
    "group": [14],
    "place": [15, 17],
    "artifact": [6],
    "animal": [5],
    "matter": [8, 13, 20, 27],
    "time": [28],
    "event": [4, 11, 19, 22],
    "message": [10],
    "quantity": [21, 23],
    "abstract": [7, 9, 12, 16, 24, 25, 26],
}


class WordNet:
    """The nouns of WordNet 3.0: each synset's class, and each lemma's synsets by frequency."""

    def __init__(self, folder: Path) -> None:
        by_file = {number: CLASSES.index(name) for name in FILES for number in FILES[name]}
        self.classes = {
            row[0]: by_file[int(row[1])]
            for row in self._rows(folder / "data.noun")
            if int(row[1]) in by_file
        }
        self.senses = {row[0]: row[-int(row[2]) :] for row in self._rows(folder / "index.noun")}
        self.first: dict[str, str] = {}
        self.common: set[str] = set()
        for part, tag in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
            senses = {r[0]: r[-int(r[2])] for r in self._rows(folder / f"index.{part}")}
            for row in self._rows(folder / f"data.{part}"):
                if row[4].islower():
                    self.common.update(row[4 : 4 + 2 * int(row[3], 16) : 2])
                if senses.get(row[4].lower()) == row[0]:
                    self.first[f"{row[0]}-{tag}"] = row[4].lower()

    @staticmethod
    def _rows(path: Path) -> list[list[str]]:
        return [line.split() for line in path.read_text().splitlines() if line[0] != " "]

    def spelling(self, word: str) -> str:
        """Capitalise what is no ordinary word, so that the cased encoder sees a name."""
        stems = {word} | {
            word.removesuffix(end) + add
            for end in ("s", "es", "ed", "ing", "ies", "er")
            for add in ("", "e", "y")
            if word.endswith(end)
        }
        return word if stems & self.common else word.capitalize()


def static_vectors(lang: str) -> tuple[list[str], np.ndarray]:
    """The most frequent words of a language, with their centred unit vectors."""
    pipeline = locate({"en": "en_core_web_lg", "de": "de_core_news_lg"}[lang])
    vocab = Vocab().from_disk(pipeline / "vocab")
    table = vocab.vectors
    if lang == "en":
        ranked = top_n_list("en", 150_000)
    else:  # this table is in order of frequency
        ranked = [vocab.strings[key] for key in sorted(table.key2row, key=table.key2row.get)]
    words = [w for w in ranked if w.isalpha() and table.find(key=w) >= 0][: SIZE[lang]]
    vectors = normalize(table.data[table.find(keys=words)])
    return words, normalize(vectors - vectors.mean(0))


def encode(words: list[str]) -> np.ndarray:
    """The sentence model's centred unit vector for each word alone."""
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    pieces = tokenizer(words)["input_ids"]
    by_length = defaultdict(list)
    for index, ids in enumerate(pieces):
        by_length[len(ids)].append(index)
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for indices in by_length.values():
            for start in range(0, len(indices), 256):
                batch = indices[start : start + 256]
                states = model(torch.tensor([pieces[i] for i in batch])).last_hidden_state
                vectors[batch] = states.mean(1).numpy()
    vectors = normalize(vectors)
    return normalize(vectors - vectors.mean(0))


def class_examples(
    rows: dict[str, int], senses: dict[str, list[str]], wordnet: WordNet, decay: float
) -> list[tuple[int, int, float]]:
    """(row, class, weight) for each sense; each further sense weighs `decay` times less."""
    examples = []
    for word, synsets in senses.items():
        classes = [wordnet.classes[s] for s in synsets if s in wordnet.classes][:4]
        weights = decay ** np.arange(len(classes))
        if word in rows:
            shares = weights / weights.sum() if classes else weights
            examples += [(rows[word], c, w) for c, w in zip(classes, shares, strict=True)]
    return examples


def traits(
    lang: str, rows: dict[str, int], vectors: np.ndarray, examples: list[tuple[int, int, float]]
) -> np.ndarray:
    """Percentages for each class and gender: the probes', corrected by the dictionary."""

    def find(text: str) -> list[int]:
        return [rows[w] for w in (text.lower() if lang == "en" else text).split() if w in rows]

    male = find(f"{seeds.MALE[lang]} {seeds.MALE_NAMES}")
    female = find(f"{seeds.FEMALE[lang]} {seeds.FEMALE_NAMES}")
    either = find(f"{seeds.EITHER[lang]} {seeds.SURNAMES}")
    people = male + female + either
    examples = examples + [(row, 0, 3.0) for row in people]
    index, label, weight = map(np.array, zip(*examples, strict=True))
    scaled = vectors * 8
    probe = MLPClassifier((128,), alpha=0.3, max_iter=15, random_state=0)
    classes = probe.fit(scaled[index], label, sample_weight=weight).predict_proba(scaled)
    np.add.at(classes, (index, label), weight)
    things = np.random.default_rng(0).choice(index[(label != 0) & (weight > 0.9)], 1500)
    labels = [0] * len(male) + [1] * len(female) + [2] * (len(either) + len(things))
    gender = LogisticRegression(C=0.5, class_weight="balanced", max_iter=500)
    genders = gender.fit(scaled[people + list(things)], labels).predict_proba(scaled)
    genders[people] = np.eye(3)[labels[: len(people)]]
    shares = np.hstack([normalize(classes, "l1"), genders[:, :2]])
    return (np.round(shares * 20) * 5).astype(np.uint8)  # coarse steps compress well


def mend_english(
    rows: dict[str, dict[str, int]], traits: dict[str, np.ndarray], wordnet: WordNet
) -> None:
    """Plurals take their singular's traits. First names, which the English vectors blur by
    ignoring case, take those of the German lexicon."""
    english, german = traits["en"], traits["de"]
    for word, row in rows["en"].items():
        endings = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "fe"), ("ren", ""))
        singulars = [word.removesuffix(end) + add for end, add in endings if word.endswith(end)]
        singular = next((s for s in singulars if s in wordnet.senses and s in wordnet.common), None)
        twin = german[rows["de"].get(word.capitalize(), 0)]
        if word not in wordnet.senses and singular in rows["en"]:
            english[row] = english[rows["en"][singular]]
        elif word not in wordnet.common and twin[0] >= 70 and twin[-2:].max() >= 70:
            english[row, :-2] = twin[:-2] if english[row, 0] < 50 else english[row, :-2]
            english[row, -2:] = twin[-2:] if english[row, -2:].max() < 70 else english[row, -2:]


def quantise(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Product quantisation: one byte for each few dimensions."""
    fitted = [
        MiniBatchKMeans(256, batch_size=4096, random_state=0).fit(part)
        for part in np.split(vectors, PARTS, axis=1)
    ]
    codes = np.stack([means.labels_ for means in fitted], axis=1).astype(np.uint8)
    return codes, np.stack([means.cluster_centers_ for means in fitted]).astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wordnet", "wiktionary", "output"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    wordnet = WordNet(arguments.wordnet)
    lines = [line.split("\t") for line in arguments.wiktionary.read_text().splitlines()]
    entries = [(line[0], line[2]) for line in lines if line[1] == "deu:lemma"]
    words, static, rows = {}, {}, {}
    for lang in SIZE:
        words[lang], static[lang] = static_vectors(lang)
        rows[lang] = {word: row for row, word in enumerate(words[lang])}
    translations = [(word, wordnet.first.get(synset)) for synset, word in entries]
    translations += [(word, word.lower()) for word in words["de"][:20_000] if len(word) > 4]
    german, english = np.array(
        [
            (rows["de"][source], rows["en"][target])
            for source, target in translations
            if source in rows["de"] and target in rows["en"]
        ]
    ).T
    static["de"] = (
        static["de"] @ orthogonal_procrustes(static["de"][german], static["en"][english])[0]
    )
    spelled = {"en": [wordnet.spelling(word) for word in words["en"]], "de": words["de"]}
    joined = {lang: np.hstack([static[lang], 0.8 * encode(spelled[lang])]) for lang in SIZE}
    pca = PCA(PARTS * PART_WIDTH, random_state=0)
    pca.fit(np.vstack([joined[lang][:30_000] for lang in SIZE]))
    # Deal the components out, so that every byte covers about the same variance.
    dealt = np.arange(PARTS * PART_WIDTH).reshape(PART_WIDTH, PARTS).T.ravel()
    german_senses = defaultdict(list)
    for synset, word in entries:
        if synset.endswith("-n"):
            german_senses[word].append(synset[:-2])
    senses = {"en": (wordnet.senses, 0.35), "de": (german_senses, 1.0)}
    shares = {}
    for lang, (known, decay) in senses.items():
        examples = class_examples(rows[lang], known, wordnet, decay)
        shares[lang] = traits(lang, rows[lang], joined[lang], examples)
    mend_english(rows, shares, wordnet)
    for lang in SIZE:
        codes, codebook = quantise(normalize(pca.transform(joined[lang]))[:, dealt])
        unknown = ((1, 0), (0, 0))
        np.savez_compressed(
            arguments.output / lang / "lexicon.npz",
            words=np.frombuffer("\n".join(["", *words[lang]]).encode(), np.uint8),
            codes=np.pad(codes, unknown),
            codebook=codebook,
            traits=np.pad(shares[lang], unknown),
        )


if __name__ == "__main__":
    main()
