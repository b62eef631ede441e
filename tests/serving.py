"""A server's parts, over resolvers that all tests share."""

import pytest
from support import CASES, resolver

pytest.importorskip("fastapi_offline", reason="the extra serve is not installed")

from fastapi.testclient import TestClient

from congruo.integrations.server.app import make_app
from congruo.integrations.server.models import Models
from congruo.integrations.server.shelf import Shelf
from congruo.integrations.server.worker import Worker

STORY = (CASES / "runs" / "story.txt").read_text()


def client(folder, *files, hosts=(), worker=None):
    app = make_app(worker or Worker(Models(resolver)), Shelf(files, folder / "pasted"), hosts)
    return TestClient(app, base_url="http://127.0.0.1:8000")


def opened(path, start=None):
    """A file's review, as a server that has just started has it."""
    shelf = Shelf([path], path.parent / "pasted", start=start)
    return shelf.open(next(iter(shelf.given)), Models(resolver, lang="en")).review
