"""Starting the app and using it in Chromium, for tests, benchmarks and the README's picture."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

COMMAND = Path(sys.executable).with_name("subspace-explorer")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
expect.set_options(timeout=30_000)
# On a busy machine the server may take a while even to say that it has started a rerun.
_NOTE_UNANSWERED = """{
  const send = WebSocket.prototype.send;
  const answered = () => (window.unanswered = false);
  WebSocket.prototype.send = function (message) {
    window.unanswered ||= message[0] === 0x5a; // the tag of a BackMsg's `rerun_script`
    this.addEventListener("message", answered);
    send.call(this, message);
  };
}"""
_SETTLED = """() => {
  const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
  if (testConnectionState === "DISCONNECTED_FOREVER") throw Error(document.body.innerText.slice(-300));
  const busy = window.unanswered || testScriptState !== "notRunning"
    || document.querySelector(".view:not([data-selected]), .view-status[aria-busy=true]");
  if (busy || !window.quietSince) window.quietSince = performance.now();
  if (performance.now() - window.quietSince < 450) return false;
  window.quietSince = 0;
  return true;
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(server, port):
    """Yield a starting server's address once it answers, and end it afterwards."""
    address = f"http://127.0.0.1:{port}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(1200):
            assert server.poll() is None, "the server stopped"
            with contextlib.suppress(OSError), direct.open(f"{address}/_stcore/health", timeout=5):
                break
            time.sleep(0.05)
        yield address
    finally:
        server.kill()
        server.wait()


@contextlib.contextmanager
def serving(*words, port_flag="--port", cwd=None):
    """Run a command that serves the app, and yield its address."""
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    server = subprocess.Popen([*words, port_flag, str(port)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
    with running(server, port) as address:
        yield address


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic", "--disable-gpu"])


class App:
    """One browser tab. Every action waits until the app has answered."""

    def __init__(self, browser, address, path="", size=(1366, 768), **options):
        self.address = address
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.add_init_script(_NOTE_UNANSWERED)
        self.page.goto(f"{address}/{path}")
        expect(self.page.locator(".view[data-selected]").first).to_be_visible()
        self.settle()

    def settle(self):
        self.page.wait_for_function(_SETTLED, timeout=120_000)
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        assert not self.errors

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        self.settle()

    def press(self, name, nth=0):
        self.page.locator("button").filter(has=self.page.get_by_text(name, exact=True)).locator("visible=true").nth(
            nth
        ).click()
        self.settle()

    def press_in(self, view, name, nth=0):
        self.view(view).get_by_role("button", name=name).nth(nth).click()
        self.settle()

    def find(self, text):
        self.page.get_by_role("searchbox").fill(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def open_card(self, title):
        self.page.locator('[class*="st-key-card-"]').filter(has=self.page.get_by_text(title, exact=True)).get_by_role(
            "button"
        ).click()
        self.settle()

    def upload(self, path):
        self.page.locator("input[type=file]").set_input_files(path)
        self.page.wait_for_timeout(500)
        self.settle()

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def slider(self, label):
        return self.page.get_by_role("slider", name=label, exact=True)

    def slider_value(self, label):
        return self.slider(label).get_attribute("aria-valuetext")

    def hold_slider_at(self, label, value):
        """Drag a slider to `value`, and keep the button down."""
        slider = self.slider(label)
        labels = slider.evaluate("input => input.closest('.slider').parentElement.view.content.labels")
        box, goal = slider.bounding_box(), [each.replace(",", "") for each in labels].index(str(value))
        thumb = 0.73 * box["height"]
        start, end = (
            (box["x"] + thumb / 2 + (box["width"] - thumb) * place / (len(labels) - 1), box["y"] + box["height"] / 2)
            for place in (int(slider.input_value()), goal)
        )
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        assert self.slider_value(label) == labels[goal]

    def keep_classes(self, last):
        thumb = self.page.get_by_test_id("stSlider").filter(has_text="Keep classes").get_by_role("slider").last
        while int(thumb.input_value()) > last:
            thumb.press("ArrowLeft")
        self.settle()

    def drag(self, label, value):
        self.hold_slider_at(label, value)
        self.page.mouse.up()
        self.settle()

    def measure(self, name):
        return float(self.page.locator(f'[data-measure="{name}"] b').inner_text().rstrip("%"))

    def view(self, name):
        return self.page.locator(f".st-key-view-{name} .view")

    def inside(self, name, expression):
        """Evaluate JavaScript on the object `view` that draws a panel."""
        return self.view(name).evaluate(f"root => {{ const view = root.parentElement.view; return {expression}; }}")

    def spot(self, row, name="main"):
        """Where on the page a row's point is drawn."""
        box = self.view(name).locator("> canvas").bounding_box()
        x, y = self.inside(name, f"view.screen.slice(0, 2).map((places) => places[{row}])")
        return box["x"] + x, box["y"] + y

    def hold_path(self, corners):
        self.page.mouse.move(*corners[0])
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*corner, steps=4)

    def stroke(self, corners):
        self.hold_path(corners)
        self.page.mouse.up()
        self.settle()

    def selected_counts(self):
        return {int(view.get_attribute("data-selected")) for view in self.page.locator(".view").all()}

    def download(self, name="CSV"):
        with self.page.expect_download() as download:
            self.page.get_by_test_id("stDownloadButton").filter(has_text=name).locator("button:visible").click()
        return download.value.path()
