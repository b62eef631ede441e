"""Take over the parse of a spaCy Doc."""

from __future__ import annotations

from spacy.tokens import Doc

from congruo.coref.lang.base import Language
from congruo.coref.lang.syntax import Token, finish
from congruo.coref.parsing.parser import Parse, lay_out, mark_name, morphology
from congruo.coref.parsing.reading import of_words
from congruo.coref.parsing.segmentation import normal_form
from congruo.document import Document, Word
from congruo.errors import CongruoError


def take_parse(doc: Doc, document: Document, language: Language) -> Parse:
    """White space is no word here; what hung on it hangs on its head."""
    kept = [token for token in doc if not token.is_space]
    _check(doc, language, bool(kept))
    words = [Word(token.idx, token.idx + len(token), token.text) for token in kept]
    tokens: dict[int, Token] = {}
    sentence = -1
    for original in doc:
        sentence += bool(original.is_sent_start)
        if not original.is_space:
            form = normal_form(original.text)
            lemma = form if original.lemma_ in ("", "--") else original.lemma_
            tags = (
                original.pos_,
                original.tag_ or "X",
                original.dep_,
                morphology(str(original.morph)),
            )
            tokens[original.i] = Token(
                len(tokens), form, form.lower(), lemma.lower(), *tags, sentence
            )
    for original in kept:
        head = next((above for above in original.ancestors if not above.is_space), None)
        if head is not None:
            tokens[original.i].attach(tokens[head.i], "other")
    for name in doc.ents:
        mark_name([tokens[token.i] for token in name if token.i in tokens], name.label_, language)
    listed = list(tokens.values())
    language.reshape(listed)
    finish(listed)
    return lay_out(document, of_words(document, words, language), listed)


def _check(doc: Doc, language: Language, has_words: bool) -> None:
    advice = f"Put congruo after the parser and the tagger of a pipeline like {language.pipeline}."
    if doc.lang_ != language.code:
        raise CongruoError(
            f"The text is parsed as {doc.lang_}, but the model is for {language.code}."
        )
    for annotation, name in (("DEP", "parse"), ("TAG", "tags"), ("POS", "parts of speech")):
        if has_words and not doc.has_annotation(annotation):
            raise CongruoError(f"The text has no {name}: no parser or tagger has run. {advice}")
    if any(token.dep_ in language.foreign_relations for token in doc):
        raise CongruoError(
            f"The parse is in Universal Dependencies, not in spaCy's labels. {advice}"
        )
