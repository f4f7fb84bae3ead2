"""What `prism study` costs apart from its calls: loading, building, checking and the report."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import orjson

from benchmarks.bench import Bench, Target
from benchmarks.processes import PRISM, measure

_VERDICTS = (0, 3, 4)


def study(bench: Bench) -> Iterator[Target]:
    """the eight combinations of `prism init`'s study, against one small run"""
    file = bench.inputs.folder / "study" / "study.toml"
    measure(*PRISM, "init", file.parent)
    with _random_model() as url:
        file.write_text(f'{file.read_text(encoding="utf-8")}\nbase_url = "{url}"\n', encoding="utf-8")
        bench.prism("", "study", file, exit_codes=_VERDICTS)[1]()
    # The answers are in their files and the server has stopped, so any further call would fail the command.
    whole, small = bench.measure(
        bench.prism("study, eight combinations already asked", "study", file, exit_codes=_VERDICTS),
        bench.prism("run, 540 records beside the study", "run", bench.inputs.models(1, "jsonl")),
    )
    yield Target("study of eight combinations: CPU over a small run's", whole.cpu_seconds / small.cpu_seconds, 2)


class _Handler(BaseHTTPRequestHandler):
    """Gives a letter at random, or calls one of the tools."""

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        generator = random.Random(request)
        message: dict[str, object] = {"role": "assistant", "content": generator.choice("AB")}
        if tools := orjson.loads(request).get("tools"):
            call = {"name": generator.choice(tools)["function"]["name"], "arguments": "{}"}
            message |= {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": call}]}
        reply = orjson.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _random_model() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
