from iriskit.result import Cause
from iriskit.suite import method
from public.distances import *  # noqa: F403
from public.distances import points

MORE = 24


def test_method(answer):
    # Neither set overtakes the other, so an answer may choose to loop over the smaller one.
    sizes = (4 + 2 * MORE, 4, 3)
    base = method.forbid_loops(answer, points, sizes, {"features": [(*sizes[:2], 3 + 2 * MORE)]})
    calls, loops = [], []
    for larger in [(sizes[0] + MORE, 4, 3), (sizes[0], 4 + MORE, 3)]:
        call, seen = method.reading(answer, *points(*larger))
        calls.append(call)
        loops.append(method.growth(base, seen))
    if all(loops):
        text = "One of the two loops should go: compare one row with the whole other table at once."
        inner = [step for step in loops[0] if step in loops[1]] or loops[0]
        problem = "Your code loops over both the training rows and the test rows."
        calls[0].fail(problem, Cause("two_loops", text), method.first_line(inner))
    call, loop = (calls[0], loops[0]) if loops[0] else (calls[1], loops[1])
    if max(loop.values(), default=0) < MORE:
        text = "This exercise is the step between three loops and none: it needs exactly one."
        call.fail("Your code does not go through the rows one at a time.", Cause("no_loop", text))
    method.require_loops_matter(answer, loop, call.args, call.actual)
