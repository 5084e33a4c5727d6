"""A user who is quicker than the server, in Chromium."""

import base64
import gc

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg

from subspace_app import parcels
from tests.driver import App


def with_ten_classes(browser, address, tmp_path):
    app = App(browser, address, "data")
    np.savez(tmp_path / "ten.npz", X=np.random.default_rng(0).normal(size=(2000, 5)), y=np.arange(2000) // 200)
    app.upload(tmp_path / "ten.npz")
    return app


def test_the_rows_travel_once_and_the_browser_claims_no_cached_message(browser, address, tmp_path):
    app, sent = with_ten_classes(browser, address, tmp_path), []
    session = app.page.context.new_cdp_session(app.page)
    session.send("Network.enable")
    session.on("Network.webSocketFrameSent", lambda frame: sent.append(frame["response"]["payloadData"]))
    app.press("2D")
    app.press("3D")
    reruns = [BackMsg.FromString(base64.b64decode(frame)).rerun_script for frame in sent]
    assert len(reruns) >= 2 and not any(rerun.cached_message_hashes for rerun in reruns)
    first, second = (url for url in app.requests if "/parcel/" in url)  # one for each dataset
    assert len(app.page.request.get(second).json()["features"]) == 5
    assert app.page.request.get(second[:-1]).status == 404 and first != second


def test_a_view_left_by_an_interrupted_run_does_not_bring_its_data_back(browser, address, tmp_path):
    app = with_ten_classes(browser, address, tmp_path)
    app.inside("preview", "void (window.outdated = view.component)")
    app.keep_classes(7)
    app.find("1400")
    app.page.evaluate(
        """async () => {
          const views = await import(new URL(outdated.data.urls.views, document.baseURI));
          const parentElement = document.body.appendChild(document.createElement("div"));
          views.update({ ...outdated, parentElement });
          parentElement.remove();
        }"""
    )
    assert app.page.locator(".view-status").get_attribute("aria-busy") == "false"
    app.page.keyboard.press("Escape")
    app.find("1399")
    assert app.view("preview-rows").locator("tr.selected td").first.inner_text() == "1399"


def test_a_parcel_lasts_only_as_long_as_it_is_held():
    parcel = parcels.Parcel([1, 2])
    token = parcel.address.rpartition("/")[2]
    assert parcels._PARCELS[token].body == b"[1, 2]"
    del parcel
    gc.collect()
    assert token not in parcels._PARCELS
