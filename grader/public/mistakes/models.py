"""Mistakes that the two naive Bayes classes share."""

import numpy as np

from iriskit.suite import Cause, mistake
from public.mistakes.signs import fails

NO_SELF = Cause(
    "no_self",
    "`fit` must end with `return self`. Then one can write `model = Model().fit(X, y)`.",
)


def training(call):
    """X and y of the latest fit."""
    return call.args if call.member == "fit" else call.earlier[-1].args


@mistake
def remembers(call):
    """Something from an earlier `fit` is still there. Set every attribute anew in `fit`. And do not
    store the class shares in the place where you keep the priors that were given."""
    return (fails(call) and len(call.earlier) + (call.member == "fit") > 2) or None


@mistake
def shared_state(call):
    """Two models share an attribute. An attribute that is set on the class belongs to all models,
    and so does a list or dictionary in a default argument. Set it on `self`."""
    return (fails(call) and call.facts.get("shared")) or None


@mistake(on="classes_")
def classes_unsorted(call):
    """The classes are not sorted. They are in the order in which they first appear, or in the order
    of a set."""
    return sorted(call.actual.tolist()) == call.expected.tolist()


@mistake(on="classes_")
def classes_assumed(call):
    """Your code assumes what the labels are, such as 0, 1 and 2. Read them from `y`, with
    `np.unique`."""
    return call.gave(np.arange(len(call.actual)))


@mistake(on="priors_")
def priors_as_counts(call):
    """These are the sizes of the classes. Divide them by the number of rows."""
    return call.gave(call.expected * len(training(call)[1]))


@mistake(on="priors_")
def priors_as_logs(call):
    """These are the logarithms of the priors. Store the priors themselves."""
    return call.gave(np.log(call.expected))


@mistake(on="priors_")
def priors_by_label(call):
    """`np.bincount(y)` has a place for every number up to the largest label, also for those that
    are not labels. Count only the labels that occur, as `np.unique(y, return_counts=True)` does."""
    y = training(call)[1]
    has_gaps = y.dtype.kind == "i" and y.min() >= 0 and y.max() >= len(set(y))
    return (has_gaps and call.gave(np.bincount(y) / len(y))) or None


@mistake(on="priors_")
def uniform_priors(call):
    """Every class gets the same prior. Each should get its own share of the rows."""
    return call.gave(np.full(len(call.expected), 1 / len(call.expected)))


@mistake(on="predict")
def index_for_label(call):
    """This is the position of the best class. Look up its label in `self.classes_`."""
    return call.gave(np.searchsorted(np.unique(training(call)[1]), call.expected))


@mistake(on="predict")
def wrong_argmax_axis(call, X):
    """Your code looks for the best score along the wrong axis, or in the whole table. You need one
    class for each row, so give `axis=1`."""
    n_classes = len(np.unique(training(call)[1]))
    return call.actual.shape in [(), (n_classes,)] if len(X) != n_classes else None


@mistake(on="fit log_joint predict")
def label_as_index(call):
    """Your code uses a label as a position, or turns it into a number. Labels can be any integers,
    and for some models strings. Use each label's position in `self.classes_` instead."""
    y = training(call)[1]
    is_odd = y.dtype.kind == "U" or y.max() >= len(np.unique(y))
    signs = r"^IndexError|^KeyError|invalid literal|could not convert|Cannot cast|ufunc|must be int"
    return (is_odd and call.raised(signs)) or None


MISTAKES = [
    remembers,
    shared_state,
    classes_unsorted,
    classes_assumed,
    priors_as_counts,
    priors_as_logs,
    priors_by_label,
    uniform_priors,
    index_for_label,
    wrong_argmax_axis,
    label_as_index,
]
