"""A stand-in for the Hugging Face Hub, on loopback."""

import base64
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.browser import LOOPBACK

TOKEN = "made-up-token"


class StandIn(BaseHTTPRequestHandler):
    """The calls that huggingface_hub makes to commit small files, and those by which evaluate reads them."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        hub = self.server
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply(401, {"error": "Invalid credentials"})
        if self.path == "/api/validate-yaml":
            return self.reply(200, {})
        if self.path == "/api/repos/create":
            asked = json.loads(body)
            if hub.is_free_account and asked["sdk"] != "static":
                return self.reply(402, {"error": "Payment required"})
            hub.created.append(asked)
            address = f"{hub.url}/spaces/{asked['organization']}/{asked['name']}"
            return self.reply(200 if len(hub.created) == 1 else 409, {"url": address})
        space, action = re.fullmatch(r"/api/spaces/(.+)/(preupload|commit)/main", self.path).groups()
        if action == "preupload":
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply(
                200, {"files": [{"path": one["path"], **modes} for one in json.loads(body)["files"]]}
            )
        for entry in map(json.loads, body.splitlines()):
            if entry["key"] == "file":
                path = f"/spaces/{space}/resolve/main/{entry['value']['path']}"
                hub.files[path] = base64.b64decode(entry["value"]["content"])
        return self.reply(
            200, {"commitUrl": f"{hub.url}/spaces/{space}/commit/{'0' * 40}", "commitOid": "0" * 40}
        )

    def do_GET(self):
        content = self.server.files.get(self.path)
        self.reply(404 if content is None else 200, content or b"")

    do_HEAD = do_GET

    def reply(self, status, content):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving_hub(tmp_path):
    """A server whose `env` points the Hugging Face libraries at it, with their offline modes off."""
    with ThreadingHTTPServer((LOOPBACK, 0), StandIn) as server:
        server.url, server.created, server.files = f"http://{LOOPBACK}:{server.server_port}", [], {}
        server.is_free_account = False
        server.env = {
            "HF_ENDPOINT": server.url,
            "HF_HOME": tmp_path / "home",
            "HF_TOKEN_PATH": tmp_path / "home" / "token",
            "HF_MODULES_CACHE": tmp_path / "modules",
            "HF_TOKEN": TOKEN,
            "HUGGING_FACE_HUB_TOKEN": "",
            "HF_HUB_OFFLINE": 0,
            "HF_EVALUATE_OFFLINE": 0,
            "no_proxy": LOOPBACK,
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
