"""Runs the command in a process that meets a mishap: python mishap.py KIND N ARGUMENTS…

kill: it dies at its N-th write point. full: from there on, the disk is full.
limit: no file can grow beyond N bytes, so that writes break off halfway.
"""

import errno
import os
import resource
import sys

from sheets_sync.cli.main import main

KILLED = 99
kind, n, *arguments = sys.argv[1:]
points = 0


def at_write_point(event, details):
    global points
    opens_to_write = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if opens_to_write or event in ("os.rename", "os.remove", "os.chmod", "sqlite3.connect"):
        points += 1
        if points >= int(n) and kind == "kill":
            os._exit(KILLED)
        if points >= int(n) and (opens_to_write or event == "os.rename"):
            raise OSError(errno.ENOSPC, "No space left on device")


sys.dont_write_bytecode = True
if kind == "limit":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(n), int(n)))
else:
    sys.addaudithook(at_write_point)
main(arguments)
