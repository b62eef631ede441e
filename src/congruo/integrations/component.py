"""The spaCy component. spaCy imports this module whenever it starts, so it stays light."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from congruo.errors import CongruoError
from congruo.integrations import span_groups, spoken_spans

if TYPE_CHECKING:
    from congruo.coref.resolver import Resolver

PREFIX = span_groups.PREFIX


class CongruoComponent:
    """Writes each entity to `doc.spans["coref_clusters_N"]`, from the pipeline's own parse."""

    def __init__(self, lang: str, model: str | None, **options: Any) -> None:
        from congruo.coref.lang import LANGUAGES
        from congruo.coref.lang.names import language_name

        if lang not in LANGUAGES:
            known = " and ".join(map(language_name, LANGUAGES))
            raise CongruoError(f"congruo resolves {known}, but this pipeline is {lang!r}.")
        self.lang, self.model, self.options = lang, model or lang, options
        self._loaded: Resolver | None = None

    @property
    def resolver(self) -> "Resolver":
        """Loaded on first use, since a stored pipeline brings its own copy of the model."""
        from congruo.coref.resolver import load

        resolver = self._loaded or load(self.model, **self.options)
        if resolver.lang != self.lang:
            raise CongruoError(f"The model {self.model} is for {resolver.lang}, not {self.lang}.")
        self._loaded = resolver
        return resolver

    def __call__(self, doc: Doc) -> Doc:
        resolved = self.resolver.from_spacy(doc)
        rewriting = resolved.rewrite()
        replacements = [
            (r.original_start, r.original_end, rewriting.text[r.start : r.end])
            for r in rewriting.replacements
        ]
        span_groups.write(doc, resolved.entities, replacements)
        spoken_spans.write(doc, resolved)
        return doc

    def to_disk(self, path: Path, exclude: Iterable[str] = ()) -> None:
        """A model from a folder is copied, so that the pipeline stands alone."""
        from congruo.coref.scorers.model import PACKAGED, find_model

        folder = find_model(self.model).resolve()
        if folder.parent != PACKAGED.resolve() and folder != Path(path).resolve():
            shutil.copytree(folder, path, dirs_exist_ok=True)

    def from_disk(self, path: Path, exclude: Iterable[str] = ()) -> "CongruoComponent":
        if (Path(path) / "config.json").is_file():
            self.model, self._loaded = str(path), None
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_loaded": None}


@Language.factory(
    "congruo",
    default_config={
        "model": None,
        "scheme": "general",
        "decoder": "first",
        "singletons": False,
        "min_confidence": 0.0,
    },
    requires=["token.dep", "token.head", "token.pos", "token.tag"],
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    scheme: str,
    decoder: str,
    singletons: bool,
    min_confidence: float,
) -> CongruoComponent:
    """The factory behind `nlp.add_pipe("congruo")`."""
    options = {"decoder": decoder, "singletons": singletons, "min_confidence": min_confidence}
    return CongruoComponent(nlp.lang or "", model, scheme=scheme, **options)


def spacy_pipeline(lang: str, **config: Any) -> Language:
    """spaCy's md pipeline for a language, fetched if need be, with the component at its end."""
    import spacy

    from congruo.coref.lang import LANGUAGES
    from congruo.coref.parsing.pipelines import locate
    from congruo.errors import require_choice

    require_choice("language", lang, LANGUAGES)
    nlp = spacy.load(locate(LANGUAGES[lang].pipeline))
    nlp.add_pipe("congruo", config=config)
    return nlp


# Getters over doc.spans alone, so that they also serve a Doc that was stored or joined to others.
Token.set_extension("coref_entities", getter=span_groups.entities_around, force=True)
Token.set_extension("coref_entity", getter=span_groups.closest_entity, force=True)
Doc.set_extension("coref_entities", getter=span_groups.entities, force=True)
Doc.set_extension("coref_quotations", getter=spoken_spans.quotations, force=True)
Doc.set_extension("resolved_text", getter=span_groups.resolved_text, force=True)
