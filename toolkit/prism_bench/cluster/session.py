"""Joins a Ray cluster, or starts one on this machine, and hands it tasks."""

import logging
import os
import secrets
import shutil
import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock
from urllib.parse import urlsplit
from uuid import uuid4

from prism_bench.building.runner import environment
from prism_bench.cluster.workers import attempt_folder, release, run_task
from prism_core.errors import InputError, PrismError
from prism_core.storage.parts import discard_pending, find_folder, own_folder, pending_prefix, require_parts
from prism_core.storage.warehouse import connect

Task = Any  # Ray's reference to a task's result

LOCAL = "local"

# Ray reads these when it is imported.
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name: without it, Ray finds this machine's address by aiming a socket at a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would upload the working folder, and have each worker install its packages.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Where Ray finds a TPU, it asks a cloud's metadata address about it.
NO_ACCELERATORS: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}}

_API_SERVER = "ray._private.node.Node.start_api_server"

_RETRIES = {"RAY_NUM_REDIS_GET_RETRIES": "2"}  # Ray's own 20 take minutes to give up on a port that is not Ray's
_CONNECT_SECONDS = 10
_POLL_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 300
_OBJECT_STORE_BYTES = 100 * 2**20  # bulk data goes through the folder


@contextmanager
def joined(address: str, warehouse: Path) -> Iterator["Cluster"]:
    """Connect, and check every worker node. The caller holds the warehouse's writer lock."""
    folder = _parts_folder(warehouse)
    variables = {**_RETRIES, **os.environ, **QUIET, **(own_token() if address == LOCAL else {})}
    with environment(variables), ExitStack() as stack:
        ray = _import_ray()
        stack.callback(_tidy, folder, warehouse)
        if address == LOCAL:
            _start_here(ray, Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))))
        else:
            _connect(ray, address)
        stack.callback(ray.shutdown)
        cluster = Cluster(ray, folder, warehouse)
        cluster.check_nodes()
        yield cluster


class Cluster:
    def __init__(self, ray: ModuleType, folder: Path, warehouse: Path) -> None:
        self.folder = folder
        self._ray = ray
        self._warehouse = warehouse
        self._run_task = ray.remote(num_cpus=1)(run_task)

    @property
    def cores(self) -> int:
        return int(self._ray.cluster_resources().get("CPU", 0))

    @contextmanager
    def pending(self) -> Iterator[Path]:
        """Give a folder for tasks' output. Whatever is not moved out of it is removed."""
        pending = self.folder / f"{pending_prefix(self._warehouse)}{uuid4().hex[:8]}"
        pending.mkdir(parents=True)
        try:
            yield pending
        finally:
            shutil.rmtree(pending, ignore_errors=True)

    def share(self, value: object) -> Any:
        """Send an argument of many tasks once."""
        return self._ray.put(value)

    def submit(self, function: Callable[..., object], *arguments: object) -> Task:
        return self._run_task.remote(release(), function, *arguments)

    def result(self, task: Task) -> Any:
        return next(self.results([task]))

    def results(self, tasks: list[Task]) -> Iterator[Any]:
        """Yield each task's result when it is ready."""
        had_workers_at = time.monotonic()
        while tasks:
            ready, tasks = self._ray.wait(tasks, timeout=_POLL_SECONDS)
            yield from map(self._value, ready)
            if ready or self.cores:
                had_workers_at = time.monotonic()
            elif time.monotonic() - had_workers_at > _SECONDS_WITHOUT_WORKERS:
                raise PrismError("The cluster has lost all its workers. Start them, and run the command again.")

    def check_nodes(self) -> None:
        """Try every worker node now, so that a fault does not show only after hours of work."""
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        nodes = [node for node in self._ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        if not nodes:
            raise InputError("The cluster has no node with a CPU. Add one with `ray start`. Nothing was stored.")
        with self.pending() as pending:
            # Soft, so that a node that has just died fails nothing; and with no CPU, so that a busy one answers.
            places = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=True) for node in nodes]
            probes = [self._run_task.options(num_cpus=0, scheduling_strategy=place) for place in places]
            tasks = [probe.remote(release(), attempt_folder, pending) for probe in probes]
            for node, task in zip(nodes, tasks, strict=True):
                try:
                    self.result(task)
                except TaskError as error:
                    raise InputError(
                        f"A worker on {node['NodeManagerHostname']} cannot run this release of prism-warehouse "
                        f"({error.cause}). Install the same on every node, and start Ray there again. "
                        "Nothing was stored."
                    ) from None

    def _value(self, task: Task) -> Any:
        try:
            return self._ray.get(task)
        except self._ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None) or error
            raise (cause if isinstance(cause, PrismError) else TaskError(cause)) from None


class TaskError(PrismError):
    """A task crashed, or Ray gave up on it."""

    def __init__(self, error: BaseException) -> None:
        lines = str(error).strip().splitlines() or [""]
        self.cause = lines[-1] if "Traceback" in str(error) else f"{type(error).__name__}: {lines[0]}"
        super().__init__(
            f"The cluster could not finish a task ({self.cause}). Check its nodes and their memory, "
            "and run the command again. What was stored before is unharmed."
        )


def _import_ray() -> ModuleType:
    try:
        import ray
    except ImportError:
        raise InputError(
            "--cluster needs Ray. Install the extra on every node: `pip install 'prism-warehouse[cluster]'`, "
            "or `uv sync --extra cluster` in a checkout."
        ) from None
    return ray


def own_token() -> dict[str, str]:
    """Keep the machine's other users off a cluster of ours, without the token file that Ray would leave behind."""
    return {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}


@contextmanager
def without_api_server() -> Iterator[None]:
    """Keep a head that starts in this process from asking three clouds' metadata addresses where it runs.

    Its API server does that even with the dashboard and statistics off, and Ray has no setting against it. This is the
    only place where we replace part of a library, and the reason why pyproject.toml caps Ray's version.
    """
    with ExitStack() as stack:
        try:
            stack.enter_context(mock.patch(_API_SERVER))
        except (ImportError, AttributeError):
            raise PrismError(
                f"This version of Ray has no {_API_SERVER}, so it cannot be kept from contacting cloud metadata "
                "addresses, and was not started. Run `pip install 'prism-warehouse[cluster]'` for a version that "
                "can, or start a cluster yourself and give its address to --cluster."
            ) from None
        yield


def _start_here(ray: ModuleType, scratch: Path) -> None:
    with without_api_server():
        try:
            ray.init(
                LOCAL,
                include_dashboard=False,
                object_store_memory=_OBJECT_STORE_BYTES,
                log_to_driver=False,
                logging_level=logging.CRITICAL,
                _temp_dir=str(scratch),
                **NO_ACCELERATORS,
            )
        except (OSError, RuntimeError, ValueError) as error:
            raise PrismError(
                f"Ray did not start: {error}\nMend the cause, such as a long TMPDIR, or leave out --cluster."
            ) from None


def _connect(ray: ModuleType, address: str) -> None:
    if address != "auto":
        _require_listener(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise InputError(
            f"Cannot join the Ray cluster at {address}: {cause} Run the command on one of its nodes, with the same "
            "Ray, Python and token; `ray start --address ADDRESS --num-cpus 0` makes this machine one. "
            "Nothing was stored."
        ) from None


def _require_listener(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    host = port = None
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        host, port = (parts.hostname, parts.port) if parts.netloc == address and "@" not in address else (None, None)
    if not (host and port):
        raise InputError("--cluster takes the head's HOST:PORT, as `ray start --head` prints it, or auto, or local.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"Cannot reach a Ray cluster at {address}: {error}. Check the address, and that `ray start --head` "
            "runs there. Nothing was stored."
        ) from None


def _parts_folder(warehouse: Path) -> Path:
    if not warehouse.exists():
        return own_folder(warehouse)
    with connect(warehouse) as connection:
        require_parts(connection, warehouse)
        return find_folder(connection, warehouse)


def _tidy(folder: Path, warehouse: Path) -> None:
    """Remove what tasks still wrote while they were stopped, and leave no empty folder beside the warehouse."""
    discard_pending(folder, warehouse)
    if folder.name == f"{warehouse.name}.parts" and not warehouse.with_name(folder.name).is_symlink():
        with suppress(OSError):
            folder.rmdir()
