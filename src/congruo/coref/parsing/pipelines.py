"""Find spaCy's pipelines, and fetch them on first use."""

from __future__ import annotations

import asyncio
import functools
import importlib.util
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from congruo.errors import CongruoError

if TYPE_CHECKING:
    from spacy.language import Language

# Models read these pipelines' word vectors by row, so no other release will do.
VERSION = "3.8.0"


def cache_folder() -> Path:
    """Where fetched pipelines are kept: $CONGRUO_CACHE, or the user's cache."""
    return Path(os.environ.get("CONGRUO_CACHE") or user_cache_path("congruo"))


@functools.cache
def load_pipeline(name: str) -> Language:
    """Load the installed pipeline `name`, else the cached one, else fetch it."""
    import spacy
    from thinc.api import NumpyOps

    folder = locate(name)
    try:
        nlp = spacy.load(folder, exclude=["senter"])
        nlp("a")  # a missing file of weights shows only now
    except MemoryError:
        raise
    except Exception as error:  # each of spaCy's files fails in a way of its own
        raise _damaged(name, folder, error) from error
    # NumPy's BLAS multiplies over twice as fast as the BLIS that comes with spaCy.
    faster = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in () if model is None else model.walk():
            if type(layer.ops) is NumpyOps:
                layer.ops = faster
    return nlp


def _damaged(name: str, folder: Path, error: Exception) -> CongruoError:
    if folder.parent == cache_folder():
        remedy = "Delete that folder, and it is fetched again."
    else:
        remedy = f"Install the package {name} again, or uninstall it to have it fetched."
    return CongruoError(f"The parser in {folder} is damaged ({_cause(error)}). {remedy}")


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def locate(name: str) -> Path:
    """Return the data folder of a pipeline, fetching it if need be."""
    folder = f"{name}-{VERSION}"
    spec = importlib.util.find_spec(name)
    if spec and spec.origin and (installed := Path(spec.origin).parent / folder).is_dir():
        return installed
    target = cache_folder() / folder
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.parent / f"{folder}.lock"):
            if not target.is_dir():
                with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fetch-") as scratch:
                    _fetch(name, Path(scratch))
                    (Path(scratch) / "site-packages" / name / folder).rename(target)
    except Exception as error:  # rattler's errors have no common base class
        raise CongruoError(
            f"The parser {name} {VERSION} is not installed and could not be fetched into "
            f"{target.parent} ({_cause(error)}). Install it with `python -m spacy download {name}` "
            f"or `conda install -c conda-forge spacy-model-{name}={VERSION}`, or copy the folder "
            f"{folder} there from another machine. CONGRUO_CACHE moves the cache."
        ) from error
    return target


def _fetch(name: str, destination: Path) -> None:
    # A thread of its own, because a notebook's thread already runs an event loop.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, _download(name, destination)).result()


async def _download(name: str, destination: Path) -> None:
    from rattler import Client, Gateway, package_streaming

    print(f"Fetching the parser {name} (once) ...", file=sys.stderr, flush=True)
    spec = f"spacy-model-{name} =={VERSION}"
    found = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    records = [record for channel in found for record in channel]
    if not records:
        raise LookupError(f"conda-forge has no {spec}")
    record = max(records, key=lambda record: record.build_number)
    await package_streaming.download_and_extract(Client(), record.url, destination, record.sha256)
