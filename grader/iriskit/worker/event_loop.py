"""An event loop for a student's `await` and `asyncio.run`. The usual one needs sockets."""

import threading
from typing import Any


def install() -> Any:
    """From now on asyncio makes loops of this kind. Returns the current one."""
    # Imported late, since it is slow to import and few submissions need it.
    import asyncio

    class Loop(asyncio.BaseEventLoop):
        """Waits for timers and threads only."""

        def __init__(self) -> None:
            super().__init__()
            self._selector = self
            self._has_work = threading.Event()

        def select(self, timeout: float | None) -> None:
            self._has_work.wait(timeout)
            self._has_work.clear()

        def _process_events(self, events: None) -> None:
            pass

        def _write_to_self(self) -> None:
            self._has_work.set()

    for module in (asyncio, asyncio.events):
        vars(module)["new_event_loop"] = Loop
    loop = Loop()
    asyncio.set_event_loop(loop)
    return loop
