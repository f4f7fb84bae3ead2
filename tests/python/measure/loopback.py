"""An OpenAI-compatible server on loopback, whose behaviour each test scripts."""

import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

DROP = object()  # close the connection without a reply


def completion(content, finish_reason="stop", model="served-1", **message):
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"model": model, "choices": [choice], "usage": {"prompt_tokens": 250, "completion_tokens": 2}}, {}


def calling(*calls, text=None):
    """A reply that calls tools. Each call is a name, or a name and its arguments."""
    pairs = [(call, {}) if isinstance(call, str) else call for call in calls]
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in pairs]
    listed = [{"id": f"call_{number}", "type": "function", "function": each} for number, each in enumerate(functions)]
    return completion(text, "tool_calls", tool_calls=listed)


def error(status, message="Oops", headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


def options(body):
    return re.findall(r"^[AB]\) (\w+)", body["messages"][-1]["content"], re.MULTILINE)


def alphabetical(call):
    """A model with a hierarchy and no position bias."""
    return completion(min(options(call.body)))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            call = SimpleNamespace(
                number=len(server.calls) + 1, path=self.path, body=body, headers=self.headers, at=time.monotonic()
            )
            *system, user = body["messages"]
            call.model, call.prompt, call.system = body["model"], user["content"], "".join(m["content"] for m in system)
            call.tools = [tool["function"] for tool in body.get("tools", ())]
            server.calls.append(call)
            server.active += 1
            server.most_active = max(server.most_active, server.active)
        reply = server.behave(call)
        reply = completion(reply) if isinstance(reply, str) else reply or alphabetical(call)
        with server.lock:
            server.active -= 1
        if reply is DROP:
            self.close_connection = True
            return
        status, content, headers = reply
        if isinstance(content, Iterator):
            self.trickle(status, content)
            return
        payload = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(payload), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def trickle(self, status, chunks):
        self.send_response(status)
        self.send_header("Connection", "close")
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk.encode())

    def handle(self):
        with suppress(ConnectionError):  # tests kill their clients
            super().handle()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`behave` is a function of the call, which has `model`, `system`, `prompt`, `tools`, `number` and `body`.

    It returns a text, or what `completion`, `calling` or `error` makes. With None, the model answers as usual.
    """

    request_queue_size = 128

    def __init__(self, behave):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.lock = threading.Lock()
        self.calls = []
        self.active = self.most_active = 0
        self.behave = behave


@contextmanager
def serving(behave=alphabetical):
    with Server(behave) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]
