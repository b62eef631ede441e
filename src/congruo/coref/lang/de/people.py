"""People in German."""

from __future__ import annotations

from congruo.coref.lang.base import forms
from congruo.coref.lang.people import People
from congruo.coref.lang.readings import FEMININE, MASCULINE


class GermanPeople(People):
    titles = forms(
        {
            "herr herrn graf don": MASCULINE,
            "frau gräfin donna": FEMININE,
            "fräulein dr. dr prof. prof professor doktor": 0,
        }
    )
