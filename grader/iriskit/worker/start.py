"""Run as a script by a bare interpreter: `start.py spawn NUMPY` or `start.py fork NUMPY POLICY`.

NUMPY is the folder that holds NumPy. `spawn` is one worker on standard input and output. `fork`
is a clean parent that forks confined workers on request, with a socket as its standard input.
"""

import contextlib
import gc
import importlib
import json
import os
import sys
from pathlib import Path

# What answers commonly import, or NumPy imports late; a fork then has them for nothing.
PRELOADED = """
    numpy.random numpy.ma numpy.typing bz2 lzma gzip csv heapq statistics string
    encodings.utf_8_sig encodings.utf_32_le
"""


def _silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for fd in (0, 1, 2):
        os.dup2(null, fd)


def _hide_packages(folders: list[str]) -> None:
    """Leave only NumPy and the standard library to import, so that every machine agrees."""
    sys.path[:] = [entry for entry in sys.path if entry not in folders]
    vars(sys.modules["iriskit"])["__path__"] = []
    os.environ.clear()


def _run_spawned(folders: list[str]) -> None:
    from iriskit.worker.serve import Server

    server = Server()
    read_fd, write_fd = os.dup(0), os.dup(1)
    _hide_packages(folders)
    _silence_standard_streams()
    server.run(read_fd, write_fd)


def _run_forking(folders: list[str], policy: str) -> None:
    gc.disable()  # Imports make many objects and no garbage.
    import signal
    import socket
    import tempfile

    from iriskit.worker.confine import Confinement
    from iriskit.worker.serve import Server

    for name in PRELOADED.split():
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    control = socket.socket(fileno=os.dup(0))
    children: set[int] = set()

    def end(pid: int) -> int:
        children.remove(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    with tempfile.TemporaryDirectory(prefix="iriskit-") as home:
        confinement = Confinement(Path(home), policy)
        server = Server()
        _hide_packages(folders)
        _silence_standard_streams()
        gc.freeze()
        gc.enable()
        answer: object = [confinement.kind, confinement.obstacle, str(confinement.scratch)]
        with contextlib.suppress(ConnectionError):
            while True:
                control.send(json.dumps(answer).encode())
                message, fds, _, _ = socket.recv_fds(control, 32, 1)
                if not message:
                    break
                if not fds:
                    answer = end(int(message))
                    continue
                answer = pid = os.fork()
                if pid == 0:
                    try:
                        confinement.enter(fds[0])
                        server.run(fds[0], fds[0])
                    finally:
                        os._exit(1)
                children.add(pid)
                os.close(fds[0])
        for pid in list(children):
            end(pid)


def main() -> None:
    mode, numpy_folder, *policy = sys.argv[1:]
    folders = [str(Path(__file__).parents[2]), numpy_folder]
    sys.path[:] = [*(entry for entry in sys.path if Path(entry) != Path(__file__).parent), *folders]
    if mode == "spawn":
        _run_spawned(folders)
    else:
        _run_forking(folders, *policy)
    os._exit(0)


if __name__ == "__main__":
    main()
