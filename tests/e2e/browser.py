"""Headless Chromium, driven through its DevTools pipe."""

import json
import os
import select
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import wait_until

FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1280,900",
         "--remote-debugging-pipe")
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}
# A frame can be drawn before a waiting `hashchange`. A `toggle` waits in the same queue, behind it.
EVENTS_HANDLED = """new Promise((ontoggle) =>
    Object.assign(document.createElement('details'), {ontoggle, open: true}))
  .then(() => new Promise(requestAnimationFrame))"""


class Browser:
    """One page. `errors` holds its exceptions and logged errors, `requests` what it loaded."""

    def __init__(self, profile: Path) -> None:
        program = shutil.which("chromium")
        assert program, "chromium is not on PATH"
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *FLAGS, *sandbox,
             f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}
        self.errors: list[Any] = []
        self.requests: list[str] = []
        self.loaded = False
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium exits when its pipe is closed."""
        self.process.communicate(timeout=60)

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has exited"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        match message.get("method"):
            case "Runtime.exceptionThrown" | "Log.entryAdded":
                self.errors.append(message["params"])
            case "Network.requestWillBeSent":
                self.requests.append(message["params"]["request"]["url"])
            case "Page.loadEventFired":
                self.loaded = True
        return message

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        message: dict[str, Any] = {}

        def is_answered() -> bool:
            nonlocal message
            message = self.receive()
            return message.get("id") == self.last_id

        wait_until(is_answered, f"the answer to {method}", pause=0)
        assert "error" not in message, message
        return message["result"]

    def open(self, path: Path, fragment: str = "") -> None:
        self.load("Page.navigate", url=path.as_uri() + fragment)

    def reload(self) -> None:
        self.load("Page.reload")

    def load(self, method: str, **params: object) -> None:
        self.requests.clear()
        self.loaded = False
        self.call(method, **params)
        wait_until(lambda: self.loaded or not self.receive(), "the page to load", pause=0)

    def evaluate(self, script: str) -> Any:
        """The value of `script`, once the page has handled the events that were waiting."""
        answer = self.call(
            "Runtime.evaluate", awaitPromise=True, returnByValue=True,
            expression=f"{EVENTS_HANDLED}.then(() => {script})")
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """The text of each visible element that matches."""
        return list(self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter((node) => node.checkVisibility())"
            ".map((node) => node.innerText ?? node.textContent)"))

    def press(self, *keys: str) -> None:
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            for kind in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))
            self.evaluate("null")

    def tab_to(self, text: str) -> None:
        """Presses Tab until the focus is on something whose text or label holds `text`."""
        for _ in range(60):
            self.press("Tab")
            if text in self.evaluate("document.activeElement === document.body ? '' :"
                                     "document.activeElement.ariaLabel ??"
                                     "document.activeElement.textContent"):
                return
        raise AssertionError(f"Tab never reaches {text!r}")

    def resize(self, width: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme: str) -> None:
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
