"""Python loads this into every process of the tests' cluster, to watch its sockets and to stage faults."""

import os
import sys
import time

FOLDER = os.environ["CLUSTER_TEST_FOLDER"]
IS_WORKER = any(argument.endswith("default_worker.py") for argument in sys.orig_argv)
LOOPBACK = (None, "localhost", "127.0.0.1", "::1")


def keep_to_loopback(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in LOOPBACK:
        with open(f"{FOLDER}/contacted", "a") as log:  # noqa: PTH123
            log.write(f"{host}\n")
        raise PermissionError(f"The tests may not contact {host}.")


def hide_unshared(event, arguments):
    if event == "os.mkdir" and "unshared" in str(arguments[0]):
        raise FileNotFoundError(arguments[0])


def stall_once(event, arguments):
    """When a test asks, stop a task that has written its output, so that the test can kill something just then."""
    if event != "shutil.rmtree" or "prism-" not in str(arguments[0]):  # a task's scratch folder
        return
    is_build = any(name.endswith(".duckdb") for name in os.listdir(arguments[0]))  # noqa: PTH208
    try:
        os.rename(f"{FOLDER}/stall-{'build' if is_build else 'parse'}", f"{FOLDER}/stalled-{os.getpid()}")  # noqa: PTH104
    except FileNotFoundError:
        return
    time.sleep(600)


sys.addaudithook(keep_to_loopback)
if IS_WORKER:
    sys.addaudithook(hide_unshared)
    sys.addaudithook(stall_once)
