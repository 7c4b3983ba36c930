"""Run `python -m MODULE` in a fork of a process that has already imported the libraries.

The tests start hundreds of jobs, which would spend most of their time on those imports. ZICE
itself is imported anew by each. The listening socket is the standard input.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import sys
import threading
import traceback

LIBRARIES = [
    *("pandas", "pyarrow.parquet", "pydantic", "requests", "cv2", "matplotlib.figure"),
    *("scipy.ndimage", "scipy.stats", "sklearn.manifold", "sklearn.svm", "sklearn.linear_model"),
    *("torch", "timm", "snakemake.cli", "snakemake_executor_plugin_slurm"),
]


def serve(listener):
    connection, _ = listener.accept()  # a run of tests that starts no job pays nothing
    gc.disable()
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while os.fork():
        connection.close()
        connection, _ = listener.accept()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        take_the_place_of_the_caller(connection)
        connection.sendall(b"%d\n" % run())
    finally:
        os._exit(0)


def take_the_place_of_the_caller(connection):
    import torch
    from threadpoolctl import threadpool_limits

    os.setsid()
    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    sys.argv, environment, folder, path = json.loads(connection.makefile().readline())
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.path[:] = [folder, *path]
    if threads := int(environment.get("OMP_NUM_THREADS", 0)):  # the libraries read it too early
        threadpool_limits(threads)
        torch.set_num_threads(threads)

    def die_with_the_caller():
        try:
            connection.recv(1)
        finally:
            os.killpg(0, signal.SIGKILL)

    threading.Thread(target=die_with_the_caller, daemon=True).start()


def run():
    """The exit status."""
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        status = None
    except SystemExit as end:
        status = end.code
    except BaseException:
        status = traceback.format_exc()
    if isinstance(status, str):
        print(status, file=sys.stderr)
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return 1 if isinstance(status, str) else status or 0


if __name__ == "__main__":
    serve(socket.socket(fileno=0))
