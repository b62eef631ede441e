import os
import re
import subprocess
import sys
import zipfile

from support import ROOT

import congruo


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8", **options)


def test_import_and_help_load_no_heavy_library():
    imported = python("-X", "importtime", "-m", "congruo", "--help").stderr
    assert "typer" in imported
    heavy = "numpy|scipy|spacy|sklearn|torch|numba|networkx|py3langid|fastapi"
    assert not re.search(rf"\| +({heavy})$", imported, re.MULTILINE)


def test_every_public_name_resolves():
    assert all(getattr(congruo, name).__name__ == name for name in congruo.__all__)


def test_the_wheel_resolves_text_outside_the_checkout_and_without_pytorch(tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "de-news" in name]
        wheel.extractall(tmp_path / "site")
    script = """if True:
        import sys
        sys.modules["torch"] = None
        import congruo
        print(congruo.__file__, len(congruo.load("de")("Maria sucht ihren Hut.").entities))
    """
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = python("-c", script, cwd=tmp_path, env=environment).stdout
    assert printed.strip() == f"{tmp_path / 'site' / 'congruo' / '__init__.py'} 1"
