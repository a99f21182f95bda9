import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sheets_sync.base.locks import LockHeld, lock

HOLDER = """
from sheets_sync.base.locks import lock
with lock("campaign", 0):
    print("held", flush=True)
    input()
"""


def take(name):
    with lock(name, 0):
        return name


def test_one_thread_holds_it_at_a_time():
    with ThreadPoolExecutor() as threads:
        with lock("campaign", 0):
            assert isinstance(threads.submit(take, "campaign").exception(), LockHeld)
            assert threads.submit(take, "another").result() == "another"
        assert threads.submit(take, "campaign").result() == "campaign"


def test_it_dies_with_its_process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:
        assert holder.stdout.readline() == "held\n"
        with pytest.raises(LockHeld):
            take("campaign")
        holder.kill()
    assert take("campaign") == "campaign"
