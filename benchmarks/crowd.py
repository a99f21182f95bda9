"""Load the server: 64 pages poll while 64 players send orders, then results, in ten seconds."""

import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from pathlib import Path
from statistics import median

from benchmarks.phones import Phone, served
from benchmarks.timing import LARGE, REPEATS, Case, copies, heading, measure, peak_memory, row
from sheets_sync.journal import file

CASE = Case(LARGE, "bolt-action", 64, 20, 18)  # so that the last result has a round paired
ROUND = CASE.played + 1
POLL, RUSH = 2.5, 10  # seconds; the first as in live.js
Fields = dict[str, str | int]


class Crowd:
    def __init__(self, phones: dict[int, Phone]) -> None:
        self.phones, self.errors, self.times = phones, list[Exception](), list[float]()
        self._rng = random.Random(1)

    def rush(self, tab: str, answers: dict[int, Fields]) -> None:
        done = threading.Event()
        with ThreadPoolExecutor(2 * len(self.phones)) as pool:
            polls = [
                pool.submit(self._poll, phone, self._rng.uniform(0, POLL), done)
                for phone in self.phones.values()
            ]
            posts = [
                pool.submit(self._answer, self.phones[n], self._rng.uniform(0, RUSH), tab, fields)
                for n, fields in answers.items()
            ]
            try:
                for post in posts:
                    post.result()
                time.sleep(2 * POLL)  # until every page has shown the last answer
            finally:
                done.set()
        for poll in polls:
            poll.result()

    def _poll(self, phone: Phone, pause: float, done: threading.Event) -> None:
        while not done.wait(pause):
            pause = POLL - self._timed(phone.look) % POLL

    def _answer(self, phone: Phone, pause: float, tab: str, fields: Fields) -> None:
        time.sleep(pause)
        beside = Phone(phone.address, phone.path)  # the phone's own connection is polling
        self._timed(partial(beside.send, tab, Round=ROUND, **fields))
        self._timed(beside.look)  # the redirect

    def _timed(self, request: Callable[[], object]) -> float:
        start = time.perf_counter()
        try:
            request()
        except (AssertionError, HTTPException, OSError) as error:
            self.errors.append(error)
        self.times.append(seconds := time.perf_counter() - start)
        return seconds


def lost(book: Path, step: str, answers: dict[int, Fields]) -> int:
    """Return how many answers are not settled in the campaign file as they were sent."""
    settled = file.load(file.campaign_at(str(book.resolve()))).settled.items()
    kept = {
        slot.player: [str(getattr(value, "name", value)).lower() for value in it.answer[0]]
        for slot, it in settled
        if (slot.round, slot.step) == (ROUND, step)
    }
    return sum(
        kept.get(n, [])[: len(fields)] != [str(value).lower() for value in fields.values()]
        for n, fields in answers.items()
    )


def run(book: Path) -> tuple[Crowd, int, float]:
    """Rush a fresh server. Return the crowd, the answers that were lost, and the megabytes."""
    with served(book) as (process, phones):
        for phone in phones.values():
            phone.look()
        orders = {n: {"Order": "Attack" if n % 3 else "Defend"} for n in phones}
        results = {
            n: {"Outcome": "Victory" if n < it.opponent else "Defeat", "Units_lost": n % 5}
            for n, it in phones.items()
        }
        crowd = Crowd(phones)
        crowd.rush("orders", orders)
        crowd.rush("results", results)
        process.terminate()
        memory = peak_memory(process)
    return crowd, lost(book, "order", orders) + lost(book, "result", results), memory


if __name__ == "__main__":
    syncs, runs = [], []
    with copies(CASE) as fresh:
        for _ in range(REPEATS):
            syncs.append(measure("-m", "sheets_sync", "sync", fresh())[0])
            runs.append(run(fresh()))
    crowds, missing, memory = zip(*runs, strict=True)
    errors = [error for crowd in crowds for error in crowd.errors]
    slowest, sync = [max(crowd.times) for crowd in crowds], median(syncs)
    times = (f"{seconds:.2f} s" for seconds in (sync, median(slowest)))
    ratios = (f"{seconds / sync:.2f}" for seconds in (median(slowest), max(slowest)))
    heading("Errors", "Lost", "Sync", "Slowest reply", "Ratio", "In the worst run", "Memory")
    row(len(errors), sum(missing), *times, *ratios, f"{max(memory):.0f} MB")
    for error in set(map(repr, errors)):
        print(error)
