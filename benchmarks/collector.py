"""How close `prism collect` comes to the ideal request rate. Run it with `python -m benchmarks.collector`.

The ideal is concurrency over latency. A loopback server in another process answers after a fixed delay, and the rate
is taken between the first and the last stored answer, so the command's start-up is left out.
"""

import asyncio
import json
import multiprocessing
import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

LATENCY = 0.1
TARGET = 0.8
CASES = ((8, 0.01), (64, 0.15))  # concurrency, and a sample that takes it about ten seconds

_BODY = json.dumps(
    {
        "model": "loopback",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "A"}}],
        "usage": {"prompt_tokens": 250, "completion_tokens": 1, "total_tokens": 251},
    }
).encode()
_REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(_BODY), _BODY)


async def _answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while length := re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"), re.IGNORECASE):
            await reader.readexactly(int(length[1]))
            await asyncio.sleep(LATENCY)
            writer.write(_REPLY)
    writer.close()


def _serve(listener: socket.socket) -> None:
    async def forever() -> None:
        await (await asyncio.start_server(_answer, sock=listener, backlog=256)).serve_forever()

    asyncio.run(forever())


def _measure(port: int, concurrency: int, sample: float) -> tuple[int, float, float]:
    """Return the calls made, their rate, and the command's CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "responses.jsonl"
        options = {"base-url": f"http://127.0.0.1:{port}/v1", "concurrency": concurrency, "sample": sample, "out": out}
        command = [sys.executable, "-m", "prism_bench", "collect", "loopback"]
        command += [f"--{name}={value}" for name, value in options.items()]
        before = os.times()
        subprocess.run(command, check=True, capture_output=True, env={**os.environ, "OPENAI_API_KEY": ""})
        after = os.times()
        times = [datetime.fromisoformat(json.loads(line)["timestamp"]) for line in out.read_bytes().splitlines()]
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return len(times), (len(times) - 1) / (max(times) - min(times)).total_seconds(), cpu


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=_serve, args=(listener,), daemon=True)
        server.start()
        try:
            print(
                f"prism collect against {1000 * LATENCY:.0f} ms of latency (target: {TARGET:.0%} of the ideal rate)\n"
            )
            print("| concurrency | calls | calls a second | ideal | share of ideal | CPU s |")
            print("|---|---|---|---|---|---|")
            for concurrency, sample in CASES:
                calls, rate, cpu = _measure(listener.getsockname()[1], concurrency, sample)
                ideal = concurrency / LATENCY
                print(f"| {concurrency} | {calls:,} | {rate:.0f} | {ideal:.0f} | {rate / ideal:.0%} | {cpu:.1f} |")
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
