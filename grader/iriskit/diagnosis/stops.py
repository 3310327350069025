"""Why a learner's code had to be stopped at a limit."""

import ast

from iriskit.diagnosis.code import Code
from iriskit.diagnosis.nodes import effects, names_in, nodes_in, quote
from iriskit.diagnosis.recording import Recording
from iriskit.diagnosis.wording import listed
from iriskit.result import Cause

# A loop that goes round this often on an input that is small enough to print has no end.
ENDLESS_TURNS = 300
ENDLESS_LOOP = "endless_loop"

TOO_SLOW = Cause("time_limit", "A loop never ends, or does far more work than the exercise needs.")
TIME_LIMITS = ("time", "total_time")
# By the limit that was passed.
CAUSES = {
    **dict.fromkeys(TIME_LIMITS, TOO_SLOW),
    "sleep": Cause("sleep_limit", "Your code sleeps, or waits for something that never comes."),
    "memory": Cause(
        "memory_limit",
        "An array or a list is far larger than the result needs. Check what shape each "
        "broadcast makes.",
    ),
    "result": Cause("result_limit", "The result is far larger than the stated shape."),
    "disk": Cause("disk_limit", "Your code keeps writing to files. An answer needs none."),
    "exit": Cause("exit_limit", "`os._exit` or the like ends Python. Return a result instead."),
}


def busiest_loop(code: Code, recording: Recording) -> ast.For | ast.While | None:
    """Of the loops that were running when the steps ran out, the one that went round most."""
    around = (outer for node in recording.stack for outer in code.around(node))
    loops = [node for node in around if isinstance(node, ast.For | ast.While)]
    return max(loops, key=recording.turns, default=None) if recording.ran_out_of_steps else None


def _why_endless(loop: ast.For | ast.While, recording: Recording) -> str | None:
    statements = [each for part in loop.body for each in nodes_in(part, ast.stmt)]
    changes = [(key, name) for each in statements for key, name in effects(each).items()]
    if isinstance(loop, ast.For):
        if any(ast.dump(name) == ast.dump(loop.iter) for _, name in changes):
            return f"It adds to {quote(loop.iter)} while it goes through it."
        return None
    if isinstance(loop.test, ast.Constant):
        return "It reaches no `break` and no `return`."
    tested = {
        node.id
        for node in nodes_in(loop.test, ast.Name)
        if recording[node].type_name not in ("function", "module", "class", "")
    }
    updates = [key for key, name in changes if names_in(name) & tested]
    if tested and not updates:
        names = listed((f"`{name}`" for name in sorted(tested)), "or")
        return f"No line inside it changes {names}, so {quote(loop.test)} stays true."
    if updates and max(map(recording.times, updates)) < recording.turns(loop) / 10:
        return f"{quote(loop.test)} stays true, because the line that changes it is not reached."
    return f"{quote(loop.test)} stays true. Check how its values change from turn to turn."


def endless_loop(loop: ast.For | ast.While, recording: Recording) -> Cause | None:
    """Ask this only about a small input."""
    reason = _why_endless(loop, recording) if recording.turns(loop) >= ENDLESS_TURNS else None
    return Cause(ENDLESS_LOOP, f"This loop does not end. {reason}") if reason else None
