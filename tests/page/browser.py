"""Chromium through chromedriver, and Firefox through its own Marionette, since Debian has no geckodriver. Both take the
commands of W3C WebDriver, on a port of 127.0.0.1 that they choose and tell."""
import base64
import http.client
import json
import os
import pathlib
import re
import shutil
import socket
import subprocess
import tempfile
import time

KEYS = {"Enter": "\ue007", "End": "\ue010", "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014",
        "Down": "\ue015"}
PRELUDE = """const all = selector => [...document.querySelectorAll(selector)];
const one = (selector, text = "") => all(selector).find(node => node.textContent.includes(text));"""


class Browser:
    touch = False

    def run(self, script, *arguments):
        """Runs the body of a function in the page, which has `all(selector)` and `one(selector, text)`."""
        return self.command("execute/sync", "ExecuteScript", {"script": PRELUDE + script, "args": arguments})

    def settle(self):
        self.run("return new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, path):
        self.command("url", "Navigate", {"url": pathlib.Path(path).resolve().as_uri()})
        self.settle()

    def texts(self, selector):
        return self.run("return all(arguments[0]).map(node => node.innerText ?? node.textContent)", selector)

    def text(self, selector):
        return " ".join(" ".join(self.texts(selector)).split())

    def point(self, selector, text="", across=0.5, down=0.5):
        x, y = self.run("""const [selector, text, across, down] = arguments, node = one(selector, text);
            node.scrollIntoView({block: "center"});
            const box = node.getClientRects()[0];
            return [box.x + box.width * across, box.y + box.height * down];""", selector, text, across, down)
        return {"type": "pointerMove", "x": round(x), "y": round(y)}

    def press(self, start, *moves):
        """With the mouse, or on a phone with a finger."""
        kind = "touch" if self.touch else "mouse"
        steps = [start, {"type": "pointerDown", "button": 0}, *moves, {"type": "pointerUp", "button": 0}]
        self.act({"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": steps})

    def click(self, *where, **more):
        self.press(self.point(*where, **more))

    def type(self, selector, *keys):
        self.run("const node = one(arguments[0]); node.focus(); node.select?.()", selector)
        self.act({"type": "key", "id": "keys", "actions": [
            {"type": way, "value": letter} for key in keys for letter in KEYS.get(key, key) for way in ("keyDown", "keyUp")]})

    def act(self, source):
        self.command("actions", "PerformActions", {"actions": [source]})
        self.settle()

    def close(self):
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.profile, ignore_errors=True)


class Chromium(Browser):
    def __init__(self):
        self.profile = tempfile.mkdtemp(dir=".")
        self.process = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        self.port = next(int(found[1]) for line in self.process.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        options = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update",
                   "--hide-scrollbars", f"--user-data-dir={os.path.abspath(self.profile)}"] + ["--no-sandbox"] * (os.getuid() == 0)
        wishes = {"goog:chromeOptions": {"args": options}, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self.session = "/session/" + self.request("POST", "/session", {"capabilities": {"alwaysMatch": wishes}})["sessionId"]

    def request(self, method, path, body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value["message"]
        return value

    def command(self, path, _, body):
        return self.request("POST", f"{self.session}/{path}", body)

    def devtools(self, name, **parameters):
        return self.command("goog/cdp/execute", None, {"cmd": name, "params": parameters})

    def resize(self, width, height=900):
        self.touch = width < 500
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=self.touch)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=self.touch)

    def use_scheme(self, scheme):
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def errors(self):
        return [entry["message"] for entry in self.command("se/log", None, {"type": "browser"})]

    def screenshot(self, path):
        pathlib.Path(path).write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))

    def close(self):
        self.request("DELETE", self.session, {})
        super().close()


class Firefox(Browser):
    def __init__(self):
        self.profile = pathlib.Path(tempfile.mkdtemp(dir=".")).resolve()
        (self.profile / "user.js").write_text('user_pref("marionette.port", 0);\n')
        self.process = subprocess.Popen(["firefox-esr", "--headless", "--offline", "--marionette", "--profile", self.profile],
                                        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                        env={**os.environ, "HOME": str(self.profile)})
        port = self.profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text().strip()):
            assert self.process.poll() is None, "Firefox did not start"
            time.sleep(0.1)
        self.stream = socket.create_connection(("127.0.0.1", int(port.read_text())), timeout=120).makefile("rwb")
        self.receive()
        self.command(None, "NewSession", {})

    def receive(self):
        return json.loads(self.stream.read(int(b"".join(iter(lambda: self.stream.read(1) or b":", b":")))))

    def command(self, _, name, body):
        message = json.dumps([0, 1, f"WebDriver:{name}", body]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error["message"]
        return (result or {}).get("value")

    def errors(self):
        return []  # Marionette does not pass on the console. A script that fails leaves the page empty.
