import re
from unittest import mock

from support import ROOT

from congruo.coref.lang import LANGUAGES
from congruo.formats.sources import INPUT_FORMATS, read_file


def test_the_examples_of_the_architecture_run(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    (tmp_path / "a.lines").write_text("Ida came.\nTom left.\n")
    with mock.patch.dict(LANGUAGES), mock.patch.dict(INPUT_FORMATS):
        exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
        assert [source.document.id for source in read_file(tmp_path / "a.lines")] == ["a-1", "a-2"]
        assert LANGUAGES["nl"].pipeline == "nl_core_news_md"
