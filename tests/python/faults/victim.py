"""Runs `prism` in a child process that suffers a fault."""

import itertools
import os
import pkgutil
import resource
import signal
import sys


def run_prism(arguments, environment, kill_at=None, largest_file=None, output=os.devnull):
    from prism_bench.cli import main

    os.environ.update(environment)
    sys.argv = ["prism", *arguments]
    descriptor = os.open(output, os.O_WRONLY | os.O_CREAT)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    if kill_at:
        _kill_after(*kill_at)
    if largest_file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    main()


def _kill_after(target, nth):
    owner_name, _, name = target.rpartition(".")
    owner = pkgutil.resolve_name(owner_name)
    original, calls = getattr(owner, name), itertools.count(1)

    def fatal(*arguments, **options):
        result = original(*arguments, **options)
        if next(calls) == nth:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(owner, name, fatal)
