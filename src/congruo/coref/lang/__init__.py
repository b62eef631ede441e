"""The languages. Each folder here is one, and has its `LANGUAGE`."""

from __future__ import annotations

import importlib
import pkgutil

from congruo.coref.lang.base import Language

LANGUAGES: dict[str, Language] = {}


def register(language: Language) -> None:
    """Make a language known by its code."""
    LANGUAGES[language.code] = language


for _module in pkgutil.iter_modules(__path__):
    if _module.ispkg:
        register(importlib.import_module(f"{__name__}.{_module.name}").LANGUAGE)
