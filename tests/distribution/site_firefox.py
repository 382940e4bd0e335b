"""Drives the system's Firefox over WebDriver BiDi: Playwright only drives a build of its own."""

import contextlib
import itertools
import json
import shutil
import subprocess
import time

import pytest
import websocket

from tests.distribution.site_visit import PLAIN_HTTP, STARTUP_MS, TRUSTED

ENTER, SHIFT = "\ue007", "\ue008"


def until(condition):
    deadline = time.monotonic() + STARTUP_MS / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.5)
    return result


@contextlib.contextmanager
def firefox(profile, port):
    """Whatever it would ask of another host goes to our own server, on `port`."""
    command = shutil.which("firefox-esr") or shutil.which("firefox")
    if not command:
        pytest.skip("Firefox is not installed")
    preferences = {
        "network.dns.localDomains": PLAIN_HTTP,
        "network.proxy.type": 1,
        "network.proxy.no_proxies_on": PLAIN_HTTP,
        **{f"network.proxy.{scheme}": TRUSTED for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": port for scheme in ("http", "ssl")},
        "dom.security.https_first": False,
    }
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([command, *options], **quiet) as process:
        try:
            note = profile / "WebDriverBiDiServer.json"
            server = json.loads(until(lambda: note.is_file() and note.read_bytes()))
            address = f"ws://{TRUSTED}:{server['ws_port']}/session"
            direct = {"suppress_origin": True, "http_no_proxy": [TRUSTED]}
            connection = websocket.create_connection(address, STARTUP_MS / 1000, **direct)
            with contextlib.closing(connection):
                yield Tab(connection)
        finally:
            process.terminate()


class Tab:
    def __init__(self, connection):
        self._connection, self._ids = connection, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._ids)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._connection.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="interactive")

    def evaluate(self, expression):
        target = {"context": self._context}
        done = self._send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done
        return done["result"].get("value")

    def wait_for(self, selector, text=""):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        test = f"{found}.some((node) => node.textContent.includes({json.dumps(text)}))"
        until(lambda: self.evaluate(test))

    def type(self, text, holding=""):
        presses = [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        if holding:
            presses = [("keyDown", holding), *presses, ("keyUp", holding)]
        keys = {"type": "key", "id": "keys"}
        keys["actions"] = [{"type": kind, "value": key} for kind, key in presses]
        self._send("input.performActions", context=self._context, actions=[keys])
