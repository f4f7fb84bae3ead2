"""Sends prompts in order from a few threads, at the allowed pace, until they run out or something says stop."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count

from prism_bench.collector.advice import advice
from prism_bench.collector.budget import Budget
from prism_bench.collector.endpoint import Connection
from prism_bench.collector.failures import Failure
from prism_bench.collector.replies import Reply, Usage
from prism_bench.collector.requests import Words
from prism_bench.collector.settings import Limits, Settings

STREAK = 10
_FATAL = (Failure.KEY, Failure.QUOTA, Failure.BLOCKED, Failure.NOT_FOUND, Failure.MOVED, Failure.UNSUPPORTED)
_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 30.0
_LONGEST_RETRY_AFTER = 600.0
_RETRIES_BEFORE_CONTACT = 2


class Dispatcher:
    """Threads rather than asyncio, so that it also runs inside a notebook's event loop."""

    def __init__(
        self,
        settings: Settings,
        limits: Limits,
        budget: Budget,
        store: Callable[[Words, Reply], None],
        *,
        has_answers: bool,
    ) -> None:
        self.last_failure: Reply | None = None
        self.stop_reason: str | None = None
        self.is_interrupted = False
        self._settings, self._limits, self._budget, self._store = settings, limits, budget, store
        self._state = threading.Condition()  # guards everything below, and `store`
        self._stopped = threading.Event()
        self._queue: deque[Words] = deque()
        self._in_flight = 0
        self._streak = 0
        self._has_contact = False
        self._has_answers = has_answers
        self._is_abandoned = False
        self._next_start = 0.0
        self._crash: Exception | None = None

    def run(self, prompts: Iterable[Words], api_key: str | None, notify: Callable[[str], None]) -> None:
        """Return once every call in flight is stored. A second Ctrl-C gives those up. It can be called again."""
        if self._stopped.is_set():
            return
        with self._state:
            self._queue.extend(prompts)
            workers = min(self._limits.concurrency, len(self._queue))
        try:
            for connection in [Connection(self._settings, api_key, self._limits.timeout) for _ in range(workers)]:
                threading.Thread(target=self._work, args=(connection,), daemon=True).start()
            self._wait()
        except KeyboardInterrupt:
            self.is_interrupted = True
            self._stop("Interrupted.")
            notify("Waiting for the answers in flight, which are paid for. Press Ctrl-C again to give them up.")
            self._wait()
        finally:
            with self._state:
                if self._in_flight or self._queue:
                    self._is_abandoned = True
                    self._stopped.set()
                self._state.notify_all()
        if self._crash:
            raise self._crash

    def _wait(self) -> None:
        while True:
            with self._state:
                if not self._in_flight and (not self._queue or self._stopped.is_set()):
                    return
            time.sleep(0.02)  # unlike waiting on a lock, a sleep can be interrupted on every system

    def _work(self, connection: Connection) -> None:
        while words := self._take():
            reply = None
            try:
                reply = self._ask(connection, words)
            except Exception as error:
                self._fail(error)
            with self._state:
                try:
                    if reply and not self._is_abandoned and not self._crash:
                        self._settle(words, reply)
                except Exception as error:
                    self._fail(error)
                self._in_flight -= 1
                self._state.notify_all()
        connection.close()

    def _take(self) -> Words | None:
        with self._state:
            while self._queue and not self._stopped.is_set():
                # The first call goes alone, so that a bad key or parameter costs one request.
                most_in_flight = self._limits.concurrency if self._has_contact else 1
                if self._in_flight < most_in_flight and self._budget.allows(self._in_flight + 1):
                    self._in_flight += 1
                    return self._queue.popleft()
                if self._in_flight:
                    self._state.wait()
                else:
                    self._stop(str(self._budget.objection(1)))
            return None

    def _ask(self, connection: Connection, words: Words) -> Reply | None:
        """Return the call's last reply, or None if the run stopped before anything was answered or billed."""
        failed_tries: list[Usage] = []
        last_billed = None
        for attempt in count():
            if not self._wait_for_turn():
                break
            reply = connection.ask(words)
            if self._is_fatal(reply):
                # It says nothing about this prompt, and may carry a mistyped model name, so it is not stored.
                self._stop(advice(reply, self._settings))
                break
            if not reply.is_worth_retrying:
                return replace(reply, failed_tries=tuple(failed_tries))
            if reply.is_billed:
                failed_tries.append((reply.input_tokens, reply.output_tokens))
                last_billed = reply = replace(reply, input_tokens=None, output_tokens=None, unfinished_text=None)
                with self._state:
                    self._budget.charge_failed_try(failed_tries[-1], self._settings.token_cap)
            if self._gives_up_the_run(reply, attempt):
                break
            if not self._backs_off(reply, attempt):
                return replace(reply, failed_tries=tuple(failed_tries))
        return last_billed and replace(last_billed, failed_tries=tuple(failed_tries))

    def _is_fatal(self, reply: Reply) -> bool:
        """Once the same settings have been answered, a rejection may be about one prompt alone."""
        return reply.failure in _FATAL or (reply.failure == Failure.REJECTED and not self._has_answers)

    def _gives_up_the_run(self, reply: Reply, attempt: int) -> bool:
        is_no_model = reply.status is None or (reply.status == 200 and not reply.is_billed)
        if is_no_model and not self._has_contact and attempt >= min(self._limits.retries, _RETRIES_BEFORE_CONTACT):
            self._stop(advice(reply, self._settings))
        elif (reply.retry_after or 0) > _LONGEST_RETRY_AFTER:
            self._stop(f"The server asks for a wait of {reply.retry_after:.0f} s ({reply.error}). Resume then.")
        else:
            return False
        return True

    def _backs_off(self, reply: Reply, attempt: int) -> bool:
        """Wait before another try, or return False if the retries or the budget allow none."""
        backoff = min(_FIRST_BACKOFF * 2 ** min(attempt, 10), _LONGEST_BACKOFF) * random.uniform(0.75, 1)
        if reply.status == 429 or reply.retry_after is not None:
            # Some servers say to wait 0 s, and would get every retry within a second.
            self._pause_everyone(max(backoff, reply.retry_after or 0))
            backoff = 0
        with self._state:
            if attempt >= self._limits.retries or (reply.is_billed and not self._budget.allows(self._in_flight)):
                return False
        self._stopped.wait(backoff)
        return True

    def _pause_everyone(self, seconds: float) -> None:
        """A rate limit is the account's, so every worker waits it out."""
        with self._state:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def _wait_for_turn(self) -> bool:
        rate = self._limits.requests_per_minute
        while not self._stopped.is_set():
            with self._state:
                now = time.monotonic()
                if now >= self._next_start:
                    self._next_start = now + (60 / rate if rate else 0)
                    return True
                pause = self._next_start - now
            self._stopped.wait(pause)
        return False

    def _settle(self, words: Words, reply: Reply) -> None:
        self._has_contact = True
        self._store(words, reply)
        self._has_answers |= reply.failure is None
        # A filter that has let nothing through yet may be refusing the account or the system prompt.
        if self._has_answers and reply.failure in (None, Failure.FILTERED):
            self._streak = 0
            return
        self.last_failure = reply
        self._streak += 1
        if self._streak >= STREAK:
            self._stop(f"{STREAK} calls in a row gave no answer. {advice(reply, self._settings)}")

    def _fail(self, error: Exception) -> None:
        self._crash = self._crash or error
        self._stop(str(error))

    def _stop(self, reason: str) -> None:
        with self._state:
            self.stop_reason = self.stop_reason or reason
            self._stopped.set()
            self._state.notify_all()
