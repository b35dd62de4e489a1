"""Headless Chromium, driven over a pipe by the DevTools protocol. It opens no socket."""

import json
import os
import select
import subprocess
import time

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --remote-debugging-pipe""".split()
PATIENCE = 120  # seconds
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowRight": 39}


class Browser:
    def __init__(self, folder):
        self.folder, self.errors = folder, []
        flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, bufsize=0, **pipes)
        self._unread, self._sent, self._session = b"", 0, {}
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Runtime.enable")

    def close(self):
        with self._process:
            self._session = {}
            self.send("Browser.close")

    def send(self, method, **params):
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._sent:
            if answer.get("method") == "Runtime.exceptionThrown":
                self.errors.append(answer["params"]["exceptionDetails"])
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "no answer"
            chunk = self._process.stdout.read(1 << 20)
            assert chunk, "Chromium has stopped"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def run(self, expression):
        """The value of JavaScript in which `all(selector)` gives a list of elements."""
        code = f"{{ const all = (s) => [...document.querySelectorAll(s)]; {expression} }}"
        answer = self.send("Runtime.evaluate", expression=code, returnByValue=True)
        assert "exceptionDetails" not in answer and not self.errors, (answer, self.errors)
        return answer["result"].get("value")

    def wait_for(self, condition):
        """Wait until a function, or a JavaScript expression, is true."""
        deadline = time.monotonic() + PATIENCE
        while not (condition() if callable(condition) else self.run(condition)):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def open(self, page, *, width=1200, dark=False, scripts=True):
        path = self.folder / f"page-{self._sent}.html"
        path.write_text(page, "utf-8")
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        theme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.send("Emulation.setEmulatedMedia", features=[theme])
        self.send("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._load("Page.navigate", url=path.as_uri())

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        self.run("window.isOld = true")
        self.send(method, **params)
        self.wait_for("!window.isOld && document.readyState === 'complete'")

    def click(self, selector, words=None, number=0):
        """Click with the mouse on an element, which is chosen by its words if they are given."""
        x, y = self.run(f"""
            const words = {json.dumps(words)}, found = all({json.dumps(selector)});
            const element = found.filter((each) => !words || each.textContent === words)[{number}];
            element.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const box = element.getClientRects()[0];
            [box.x + box.width / 2, box.y + box.height / 2]""")
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key):
        details = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.send("Input.dispatchKeyEvent", type="keyDown", text="\r" * (key == "Enter"), **details)
        self.send("Input.dispatchKeyEvent", type="keyUp", **details)
