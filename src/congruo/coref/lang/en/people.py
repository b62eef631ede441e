"""People in English."""

from __future__ import annotations

from congruo.coref.lang.base import forms
from congruo.coref.lang.people import People
from congruo.coref.lang.readings import FEMININE, MASCULINE


class EnglishPeople(People):
    titles = forms(
        {
            "mr mr. sir lord monsieur uncle king prince": MASCULINE,
            "mrs mrs. ms ms. miss lady madam madame aunt queen princess": FEMININE,
            "dr dr. prof prof. professor captain colonel president senator judge rev.": 0,
            "governor mayor doctor author minister secretary": 0,
        }
    )
