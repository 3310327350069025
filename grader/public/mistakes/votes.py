"""Mistakes in voting, told from each row's votes. A suite puts those in `facts["votes"]`."""

from collections import Counter

import numpy as np

from iriskit.suite import mistake


def _leaders(row):
    """The labels with the most votes, nearest first."""
    counts = Counter(row)
    return [label for label in counts if counts[label] == max(counts.values())]


def _counts(votes):
    """For each row, the votes of each label."""
    return (votes[:, :, None] == np.arange(votes.max() + 1)).sum(axis=1)


def _each_row(call, choose):
    return call.gave([choose(row) for row in call.facts["votes"].tolist()])


@mistake
def tie_to_largest(call):
    """A tie goes to the largest of the tied labels. That happens with `>=`, or if you take the end
    of a sorted list. The statement has another rule."""
    return _each_row(call, lambda row: max(_leaders(row)))


@mistake
def tie_to_nearest(call):
    """A tie goes to the label that comes first among the neighbours, as it does with `Counter` or a
    dictionary. It should go to the smallest label."""
    return _each_row(call, lambda row: _leaders(row)[0])


@mistake
def tie_to_smallest(call):
    """A tie goes to the smallest label. Here it should go to the tied label that comes first in the
    row."""
    return _each_row(call, lambda row: min(_leaders(row)))


@mistake
def tie_to_first_neighbour(call):
    """In a tie, you take the label of the nearest neighbour, even if that label is not one of the
    tied ones."""
    return _each_row(call, lambda row: row[0] if len(_leaders(row)) > 1 else _leaders(row)[0])


@mistake
def tie_to_farthest(call):
    """A tie goes to the tied label that comes last in the row. The statement has another rule."""
    return _each_row(call, lambda row: _leaders(row[::-1])[0])


@mistake
def tie_by_set_order(call):
    """A tie goes to the label that a `set` happens to hold first, as with `max(set(labels), ...)`.
    A set is not sorted. Use the rule in the statement."""
    return _each_row(call, lambda row: max(set(row), key=row.count))


@mistake
def tie_by_dropping_neighbours(call):
    """In a tie, your code drops the farthest neighbour and votes again, or it takes the label that
    reaches the top count first. The statement has another rule."""

    def without_the_farthest(row):
        return _leaders(row)[0] if len(_leaders(row)) == 1 else without_the_farthest(row[:-1])

    return _each_row(call, without_the_farthest)


@mistake
def tie_by_chance(call):
    """Your code is right when there is one clear winner. But in a tie, it does not follow the rule
    in the statement."""
    pairs = zip(call.actual.tolist(), call.facts["votes"].tolist(), strict=True)
    return all(label in _leaders(row) for label, row in pairs)


@mistake
def zero_as_nothing(call):
    """The label 0 loses to any other label. `if not best:` is true for 0 as well as for None. Write
    `if best is None:`."""
    return _each_row(call, lambda row: min(_leaders([label for label in row if label] or row)))


@mistake
def count_for_label(call):
    """This is the number of votes that the winner got. Return the winner's label: use `argmax`, not
    `max`."""
    return _each_row(call, lambda row: max(Counter(row).values()))


@mistake
def counts_for_winner(call):
    """These are the counts of all labels. Return only the label with the largest count."""
    votes = call.facts["votes"]
    counts = _counts(votes)
    return call.gave(counts) or call.gave(counts / votes.shape[1])


@mistake
def nearest_only(call):
    """Only the first neighbour counts. All k should vote."""
    return _each_row(call, lambda row: row[0])


@mistake
def average_label(call):
    """Your code takes the mean or the median of the labels. Labels are names, not amounts. Count
    how often each one occurs."""
    rules = (np.mean, np.median)
    tidy = (float, int, round)
    return any(_each_row(call, lambda row, a=a, b=b: b(a(row))) for a in rules for b in tidy)


@mistake
def two_classes_assumed(call):
    """Your vote works only for the labels 0 and 1, such as a test whether their mean is above 0.5.
    There can be more classes. Count each label."""
    # On many rows, such a vote gives both 0 and 1, and nothing else.
    if call.has_expected_form and call.actual.size > 30 and set(call.actual.flat) != {0, 1}:
        return False
    rules = (
        lambda row: int(np.mean(row) > 0.5),
        lambda row: int(np.mean(row) >= 0.5),
        lambda row: int(row.count(1) > row.count(0)),
        lambda row: int(row.count(1) >= row.count(0)),
        lambda row: int(row.count(1) > len(row) / 2),
        lambda row: int(row.count(0) <= len(row) / 2),
    )
    return any(_each_row(call, rule) for rule in rules)


@mistake
def extreme_label(call):
    """This is the largest label in the row. Return the most common one."""
    return _each_row(call, max)


@mistake
def counted_once(call):
    """The smallest label in the row always wins, as if each label had only one vote. `counts[row]
    += 1` adds only once for a label that occurs many times."""
    return _each_row(call, min)


@mistake
def counts_carried_over(call):
    """The counts of earlier rows are still there. Start from zero for each row."""
    votes = call.facts["votes"]
    so_far = _counts(votes).cumsum(axis=0)
    in_row = np.take_along_axis(so_far, votes, axis=1).argmax(axis=1)
    return call.gave(so_far.argmax(axis=1)) or call.gave(votes[np.arange(len(votes)), in_row])


@mistake
def fewest_votes(call):
    """This is a label with the fewest votes. Return the one with the most."""
    every_label = range(call.facts["votes"].max() + 1)
    rules = (
        lambda row: min(every_label, key=row.count),
        lambda row: min(sorted(row), key=row.count),
    )
    return any(_each_row(call, rule) for rule in rules)


@mistake
def position_for_label(call):
    """This is the winner's position in a list of labels. Use that position to look up the label
    itself."""
    rows, winners = call.facts["votes"].tolist(), call.expected.tolist()
    pairs = list(zip(rows, winners, strict=True))
    among_sorted = [sorted(set(row)).index(label) for row, label in pairs]
    return call.gave(among_sorted) or call.gave([row.index(label) for row, label in pairs])


@mistake
def counter_too_small(call):
    """Your table of counts has no place for the largest label, or its rows have different lengths.
    Give it one place for each number from 0 to the largest label. `np.bincount` has the argument
    `minlength` for that."""
    error, largest = str(call.reply.error), call.facts["votes"].max()
    is_overrun = any(f"index {label} is out" in error for label in call.facts["votes"].flat)
    has_room_for_three = largest > 2 and call.raised("list (assignment )?index out|^KeyError")
    return (
        is_overrun
        or has_room_for_three
        or call.raised(rf"from shape \({largest + 1},\) into|inhomogeneous|cannot reshape")
    )


@mistake
def one_row_only(call):
    """This is the winner of only one row. Collect one winner for each row, and return them after
    the loop."""
    if len(call.facts["votes"]) < 2:
        return None
    return call.actual.size == 1 and call.actual.item() in call.expected[[0, -1]]


MISTAKES = [
    tie_to_largest,
    tie_to_nearest,
    tie_to_smallest,
    tie_to_first_neighbour,
    tie_to_farthest,
    tie_by_set_order,
    tie_by_dropping_neighbours,
    tie_by_chance,
    zero_as_nothing,
    count_for_label,
    counts_for_winner,
    nearest_only,
    average_label,
    two_classes_assumed,
    extreme_label,
    counted_once,
    counts_carried_over,
    fewest_votes,
    position_for_label,
    counter_too_small,
    one_row_only,
]
