import math

from iriskit.result import Cause
from iriskit.suite import method
from public.distances import *  # noqa: F403
from public.distances import points


def test_method(answer):
    sizes = (4, 5, 11)
    args = points(*sizes)
    call, seen = method.reading(answer, *args)
    own = {step: count for step, count in seen.steps.items() if not step.inner}
    innermost = [step for step, count in own.items() if count >= math.prod(sizes)]
    if not innermost:
        text = (
            "NumPy or a built-in does part of the work. Here, write out all three loops yourself."
        )
        problem = "No line of yours runs once for each test row, training row and feature."
        call.fail(problem, Cause("too_few_loops", text))
    method.require_loops_matter(answer, innermost, args, call.actual)
