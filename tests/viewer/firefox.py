"""Drives the Firefox on PATH through its Marionette protocol, behind a few of Playwright's methods.

Playwright cannot: since 1.65 it needs a WebDriver BiDi command that Firefox ESR 153 lacks.
"""

import json
import os
import re
import socket
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from tests.arena.bots import wait_until

KEY_CODES = {  # from the WebDriver specification
    "Space": " ",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Escape": "\ue00c",
    "PageDown": "\ue00f",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class FirefoxPage:
    def __init__(self, stream):
        self._stream = stream
        self.keyboard = SimpleNamespace(press=self._press_keys)
        self.mouse = SimpleNamespace(click=self._click_at)
        self._read_message()  # the greeting
        self.send_command("NewSession")

    def send_command(self, name, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._read_message()
        assert not error, error
        return result.get("value")

    def goto(self, url):
        self.send_command("Navigate", url="about:blank")  # a new fragment alone would not reload
        self.send_command("Navigate", url=url)

    def evaluate(self, expression):
        return self.send_command("ExecuteScript", script=f"return ({expression})", args=[])

    def wait_for_selector(self, selector):
        wait_until(lambda: self.evaluate(f"!!document.querySelector({json.dumps(selector)})"))

    def set_viewport_size(self, size):
        """Firefox's window is at least 500 pixels wide."""
        height = size["height"] + self.evaluate("outerHeight - innerHeight")
        self.send_command("SetWindowRect", width=size["width"], height=height)

    def _press_keys(self, combination):
        codes = [KEY_CODES.get(key, key) for key in re.split(r"(?<=.)\+", combination)]
        presses = [{"type": "keyDown", "value": code} for code in codes]
        releases = [{"type": "keyUp", "value": code} for code in reversed(codes)]
        self._perform_actions("key", presses + releases)

    def _click_at(self, x, y):
        clicks = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        self._perform_actions("pointer", [{"type": "pointerMove", "x": x, "y": y}, *clicks])

    def _perform_actions(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send_command("PerformActions", actions=[source])

    def _read_message(self):
        length = 0
        while (digit := self._stream.read(1)) != b":":
            length = 10 * length + int(digit)
        return json.loads(self._stream.read(length))


@contextmanager
def launch_firefox(profile_directory):
    """Yields its only page. With port 0, Firefox picks a free one and writes it to the profile."""
    (profile_directory / "user.js").write_text('user_pref("marionette.port", 0);\n')
    port_path = profile_directory / "MarionetteActivePort"
    with subprocess.Popen(
        ["firefox", "--headless", "--marionette", "--profile", profile_directory, "about:blank"],
        env=os.environ | {"HOME": str(profile_directory)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            wait_until(lambda: port_path.exists() and port_path.read_text())
            address = "127.0.0.1", int(port_path.read_text())
            with socket.create_connection(address, 120) as client, client.makefile("rwb") as stream:
                yield FirefoxPage(stream)
        finally:
            process.terminate()
