"""The real server, in a real browser."""

import json
import re
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from serving import STORY, opened

PLAIN = "Mary hurt herself. Susan cut herself. Peter washed himself. The roof leaked.\n"
HOSTILE = "Mary hurt herself <script>window.run = 1</script> & <img src=x> 😀. Tom cut himself."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    (folder / "plain.txt").write_text(PLAIN)
    (folder / "story.txt").write_text(STORY)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    files = [folder / "plain.txt", folder / "story.txt", "--pasted", folder / "pasted"]
    command = [sys.executable, "-m", "congruo", "serve", *files, "--port", "0", "--lang", "en"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        yield process
        process.kill()


@pytest.fixture(scope="module")
def address(server):
    said = next(line for line in server.stderr if not line.startswith("Resolving"))
    return re.search(r"http://127\.0\.0\.1:\d+", said)[0]


class Reader:
    def __init__(self, page):
        self.page = page

    def wait(self):
        self.page.wait_for_selector("section:not([aria-busy]):not(:has(~ dialog[open]))")

    def open(self, address, name):
        self.page.goto(address)
        self.page.click(f"text={name}")
        self.page.wait_for_load_state()
        self.wait()

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def sees(self, effect):
        self.page.wait_for_selector(f".effect :text('{effect}')")
        self.wait()

    def entities(self):
        return self.page.locator(".entries button").all_text_contents()


@pytest.fixture
def reader(browser, address, folder):
    for old in folder.glob("*.corrections.json"):
        old.unlink()
    page, faults = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
    yield Reader(page)
    page.close()
    assert faults == []


def test_each_edit_by_keyboard(reader, address):
    reader.open(address, "plain.txt")
    reader.press("j r I d a Enter")
    reader.sees("Renamed Mary to Ida")
    reader.press("m s u s Enter")
    reader.sees("Merged Ida into Susan")
    assert reader.entities() == ["Susan4", "Peter2"]
    reader.press("ArrowRight a s S u e Enter")
    reader.sees("Split off “herself” and 1 more as Sue")
    reader.press("u")
    reader.sees("Undid")
    reader.press("x")
    reader.sees("and 1 more to no entity")
    assert reader.entities() == ["Susan2", "Peter2"]
    reader.press("Control+z")
    reader.sees("Undid")
    reader.press("U")
    reader.sees("Redid")
    assert reader.page.text_content(".saved") == "3 corrections saved"


def test_by_mouse_with_a_contradiction_and_a_download(reader, address):
    page = reader.page
    reader.open(address, "plain.txt")
    for name in ("Peter", "Susan"):
        page.click("article :text-is('roof'), article .m:text-is('The roof')")
        page.click("[data-do=give]")
        page.click(f"#options :text('{name}')")
        if name == "Peter":
            reader.sees("Gave “The roof” to Peter")
    assert "Gave “The roof” to Peter" in page.wait_for_selector("#question[open]").text_content()
    page.click("text=Withdraw that")
    reader.sees("Gave “The roof” to Susan")
    assert reader.entities() == ["Susan3", "Mary2", "Peter2"]
    page.click("text=Download")
    with page.expect_download() as download:
        page.click("#downloads :text-is('csv')")
    assert download.value.suggested_filename == "plain.csv"
    assert "The roof" in download.value.path().read_text()


def test_a_speaker_is_set_and_takes_the_first_person_along(reader, address):
    page = reader.page
    reader.open(address, "story.txt")
    for name in ("Peter Lang", "Susan Holt"):
        page.click(".who >> nth=-1")
        page.click("[data-do=speaker]")
        page.keyboard.type(name)
        if page.locator("#options li").count() == 0:  # the speaker already
            reader.press("Escape")
            continue
        reader.press("Enter")
        reader.sees(f"Set {name} as the speaker")
    flag, own = page.locator(".who").last, page.locator(".q").last.locator(".m:text-is('I')")
    assert flag.get_attribute("data-label") == "Susan Holt"
    assert own.get_attribute("data-e") == flag.get_attribute("data-e")
    assert "Peter Lang → Susan Holt" in page.text_content(".effect")
    assert "moved" in own.get_attribute("class")


def test_an_answered_doubt_is_not_asked_again(reader, address):
    reader.open(address, "story.txt")
    reader.press("d")
    asked = reader.page.text_content(".doubts [aria-current]")
    assert reader.page.locator(".picked").count() == 1
    reader.press("y")
    reader.page.wait_for_selector(".steps li")
    reader.wait()
    reader.press("d")
    assert reader.page.text_content(".doubts [aria-current]") != asked


def test_pasted_text_and_names_stay_text(reader, address):
    page = reader.page
    page.goto(address)
    page.fill("textarea", HOSTILE)
    page.click("button")
    page.wait_for_url("**/texts/*")
    reader.wait()
    page.click(".m:text-is('himself')")
    reader.press("r")
    page.fill("#question input", '"><img src=y>')
    reader.press("Enter")
    reader.sees("Renamed")
    for _ in ("as patched", "as loaded"):
        assert page.text_content("article") == HOSTILE and '"><img src=y>2' in reader.entities()
        assert page.locator("img").count() == 0 and page.evaluate("window.run") is None
        page.reload()


def test_a_second_tab_that_is_out_of_date_is_told_to_reload(reader, address, browser):
    reader.open(address, "plain.txt")
    with browser.new_page() as page:
        other = Reader(page)
        other.open(address, "plain.txt")
        other.press("j r I d a Enter")
        other.sees("Renamed")
    reader.press("j x")
    reader.sees("out of date")
    with reader.page.expect_navigation():
        reader.page.click("text=Reload")
    reader.wait()
    assert reader.entities() == ["Ida2", "Susan2", "Peter2"]


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def test_a_page_of_another_site_can_neither_correct_nor_read(reader, address, other_site, folder):
    page = reader.page
    reader.open(address, "plain.txt")
    url, state = page.url, json.loads(page.get_attribute("aside", "data-state"))
    edit = {"kind": "rename", "entity": 1, "name": "Ida"}
    body = json.dumps({"revision": state["revision"], "edit": edit})
    post = {"method": "POST", "body": body, "headers": {"Content-Type": "application/json"}}
    requests = [[url, {}], [f"{url}/edit", post | {"mode": "no-cors"}], [f"{url}/edit", post]]
    fetch = "(request) => fetch(...request).then((answer) => answer.ok, () => false)"
    page.goto(other_site)
    assert [page.evaluate(fetch, request) for request in requests] == [False] * 3
    assert not list(folder.glob("*.corrections.json"))
    page.goto(url)
    assert page.evaluate(fetch, requests[-1])


def test_the_api_page_opens(reader, address):
    reader.page.goto(f"{address}/docs")
    reader.page.wait_for_selector(".opblock-summary-path:has-text('/rewrite')")


def test_faults_show_before_any_model_loads(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = run("serve", "--port", taken.getsockname()[1])
    assert (status, "Address already in use" in errors) == (2, True)
    status, _, errors = run("serve", tmp_path / "none.txt", "--port", 0)
    assert (status, "none.txt: cannot be read" in errors) == (2, True)


def test_a_correction_outlasts_a_crash(reader, address, server, folder):
    """It comes last, since it ends the server."""
    reader.open(address, "plain.txt")
    reader.press("j r I d a Enter")
    reader.sees("Renamed")
    server.kill()
    server.wait()
    reader.press("x")
    reader.sees("The server does not answer")
    assert opened(folder / "plain.txt").now.names[1] == "Ida"
