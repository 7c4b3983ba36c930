"""Python runs this as it starts. It hands Snakemake and its jobs to `server.py`, and waits.

Any signal that ends this process kills the fork, so a test of Ctrl-C sets WARM_START to "".
"""

import json
import os
import signal
import socket
import sys


def hand_over(address):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    socket.send_fds(connection, [b" "], [0, 1, 2])
    request = [sys.orig_argv[2:], dict(os.environ), os.getcwd(), sys.path]  # noqa: PTH109
    connection.sendall(json.dumps(request).encode() + b"\n")
    os._exit(int(connection.makefile().readline() or 128 + signal.SIGKILL))


if os.environ.get("WARM_START") and sys.orig_argv[1:3] in (
    ["-m", "snakemake"],
    ["-m", "zice.cli.stage"],
):
    hand_over(os.environ["WARM_START"])
