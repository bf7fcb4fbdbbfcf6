"""The part of GitHub's REST API that the action uses, on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

TOKEN = "made-up-token-for-the-mock"
REPOSITORY = "acme/widgets"
NUMBER = 7
BOT = {"login": "github-actions[bot]", "type": "Bot"}
PERSON = {"login": "someone", "type": "User"}
FORBIDDEN = {"message": "Resource not accessible by integration"}

Reply = tuple[int, dict[str, str], Any]


@dataclass
class GitHub:
    url: str = ""
    owner: dict[str, str] = field(default_factory=lambda: BOT)  # of the token
    read_only: bool = False
    comments: list[dict[str, Any]] = field(default_factory=list)
    requests: list[tuple[str, str]] = field(default_factory=list)
    errors: dict[str, list[Reply]] = field(default_factory=dict)  # the next replies, by method
    files: dict[str, bytes] = field(default_factory=dict)  # of releases, by path

    def add(self, body: str, user: dict[str, str]) -> dict[str, Any]:
        self.comments.append({"id": 4_000_000_001 + len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def count(self, method: str) -> int:
        return sum(request[0] == method for request in self.requests)

    def page(self, query: str) -> Reply:
        asked = {key: int(values[0]) for key, values in parse_qs(query).items()}
        size, page = min(asked.get("per_page", 30), 100), asked.get("page", 1)
        link = f'<{self.url}/repositories/1/issues/{NUMBER}/comments?page={page + 1}>; rel="next"'
        more = {"Link": link} if page * size < len(self.comments) else {}
        return 200, more, self.comments[(page - 1) * size:page * size]

    def answer(self, method: str, target: str, authorization: str, body: Any) -> Reply:
        self.requests.append((method, target))
        url, issues = urlsplit(target), f"/repos/{REPOSITORY}/issues"
        if self.errors.get(method):
            return self.errors[method].pop(0)
        if "/releases/download/" in target:
            return (200, {}, self.files[target]) if target in self.files else (404, {}, b"")
        if authorization != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        if url.path == "/user":
            return (403, {}, FORBIDDEN) if self.owner == BOT else (200, {}, self.owner)
        if method != "GET" and self.read_only:
            return 403, {}, FORBIDDEN
        if method != "GET" and len(body["body"]) > 65536:
            return 422, {}, {"message": "Validation Failed"}
        if url.path == f"{issues}/{NUMBER}/comments" and method != "PATCH":
            return self.page(url.query) if method == "GET" else (
                201, {}, self.add(body["body"], self.owner))
        for comment in self.comments:
            if method == "PATCH" and url.path == f"{issues}/comments/{comment['id']}":
                comment["body"] = body["body"]
                return 200, {}, comment
        return 404, {}, {"message": "Not Found"}


@contextmanager
def serve() -> Iterator[GitHub]:
    github = GitHub()

    class Handler(BaseHTTPRequestHandler):
        def reply(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = github.answer(
                self.command, self.path, self.headers["Authorization"], json.loads(sent or "null"))
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        do_GET = do_POST = do_PATCH = reply

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        github.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield github
        finally:
            server.shutdown()
