"""Chooses how workers start: forked and confined on Linux, spawned everywhere else."""

import os
import sys

from iriskit.errors import UserError
from iriskit.supervisor.forking import Forker
from iriskit.supervisor.process import Launcher, Policy, Unconfined
from iriskit.supervisor.spawning import Spawner

__all__ = ["Launcher", "Policy", "launcher"]


def launcher(policy: Policy, libraries: tuple[str, ...], hash_seed: int = 1) -> Launcher:
    """`libraries` are what answers may import besides NumPy and the standard library."""
    is_linux = sys.platform == "linux"
    if is_linux and not os.environ.get("IRISKIT_SPAWN"):
        return Forker(policy, libraries, hash_seed)
    if policy != "required":
        return Spawner(policy, libraries, hash_seed)
    if is_linux:
        raise UserError(
            "Students' code can't be confined while IRISKIT_SPAWN is set. Unset it, or pass "
            "--no-sandbox to let their code run with all your rights."
        )
    raise Unconfined("this system is not Linux")
