"""A real Ray head and one-core worker nodes on loopback, for the benchmark and the service tests. Linux only.

Each node is a session of its own that ends with its parent. `ray start` cannot serve: for a worker on loopback, it
aims a socket at a public address to learn the machine's own.
"""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from prism_bench.cluster.session import NO_ACCELERATORS, QUIET, own_token, without_api_server


class Node:
    def __init__(self, arguments: list[str], variables: Mapping[str, str]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, __file__, *arguments],
            env={**os.environ, **variables, **QUIET},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        assert self._process.stdout is not None
        self.address = self._process.stdout.readline().strip()
        if not self.address:
            raise RuntimeError("A Ray node did not start.")

    def processes(self) -> dict[int, float]:
        """Return the CPU seconds of each of the node's processes, by its id."""
        found = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                fields = path.read_bytes().rpartition(b")")[2].split()
                if int(fields[3]) == self._process.pid:
                    found[int(path.parent.name)] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return found

    def kill(self) -> None:
        """End the node as a power cut would."""
        if self._process.returncode is None:
            for process in self.processes():
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)
            self._process.communicate()


class Nodes:
    def __init__(self, folder: str, variables: Mapping[str, str]) -> None:
        self._folder = folder
        self.variables = {**variables, **own_token(), "TMPDIR": folder}
        """What a driver needs in its environment too."""
        self.head = Node([folder], self.variables)
        self.address = self.head.address
        self.workers: list[Node] = []

    def add_worker(self, core: int | None = None, **variables: str) -> Node:
        pinned = [] if core is None else [str(core)]
        self.workers.append(Node([self._folder, self.address, *pinned], {**self.variables, **variables}))
        return self.workers[-1]


@contextmanager
def started(**variables: str) -> Iterator[Nodes]:
    """Start a head that runs no tasks itself."""
    # Ray's sockets lie in this folder, and their paths must be short.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        nodes = Nodes(folder, variables)
        try:
            yield nodes
        finally:
            for node in (*nodes.workers, nodes.head):
                node.kill()


def _serve(folder: str, head_address: str | None = None, core: str | None = None) -> None:
    from ray._private.node import Node as RayNode
    from ray._private.parameter import RayParams

    if core is not None:
        os.sched_setaffinity(0, {int(core)})
    parameters = RayParams(
        gcs_address=head_address,
        num_cpus=1 if head_address else 0,
        object_store_memory=100 * 2**20,
        temp_dir=folder,
        min_worker_port=0,
        max_worker_port=0,
        include_log_monitor=False,  # type: ignore[arg-type]
        no_monitor=True,
        **NO_ACCELERATORS,
    )
    with without_api_server():
        node = RayNode(parameters, head=head_address is None)
    print(node.gcs_address, flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
