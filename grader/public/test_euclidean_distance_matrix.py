from iriskit.result import Cause
from iriskit.suite import method
from public.distances import *  # noqa: F403
from public.distances import points

BLOCKS = Cause("blocks", "Cutting the rows into a few blocks is still a loop. Take all at once.")
TEMPORARY = Cause(
    "large_temporary",
    "An array far larger than the result is made, such as all differences at once, "
    "(n_test, n_train, d). The formula in the statement needs only (n_test, n_train) arrays.",
)


def test_method(answer):
    larger = {
        "test rows": [(3, 40, 4), (3, 5000, 4)],
        "training rows": [(40, 2, 4), (5000, 2, 4)],
        "features": [(3, 2, 40), (3, 2, 5000)],
    }
    base = method.forbid_loops(answer, points, (3, 2, 4), larger)
    call, _ = method.reading(answer, *points(300, 200, 64), memory=True)
    method.forbid_growth(call, base, "rows")
    seen = call.reply.reading
    repeated = [step for step, count in seen.steps.items() if count > 3 and not step.inner]
    if repeated and "array_split" in seen.entered:
        call.fail("Your code loops over blocks of rows.", BLOCKS, method.first_line(repeated))
    method.limit_memory(call, 16 * 300 * 200 * 8, "16 times the result's", TEMPORARY)
