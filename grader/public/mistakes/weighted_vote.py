"""Mistakes in `weighted_vote`."""

from iriskit.suite import mistake


@mistake
def tie_rule(call, labels, dists, n_classes):
    """Two labels have exactly the same total weight. Then the smaller label should win."""
    return (call.facts["tied"] and (call.actual >= call.expected).all()) or None


@mistake
def zero_distance(call, labels, dists, n_classes):
    """Only rows with a distance of 0 go wrong. In such a row, only those neighbours vote, with one
    vote each. A weight of infinity, or an epsilon, does not do that."""
    has_zero = (dists == 0).any(axis=1)
    if call.reply.error:
        return has_zero.any() and call.raised("ZeroDivision")
    return (call.wrong.any() and has_zero[call.wrong].all()) or None


@mistake
def zero_spoils_others(call, labels, dists, n_classes):
    """A distance of 0 in one row changes the vote in other rows. Decide for each row by itself."""
    return (
        call.has_failed and (dists == 0).any() and not call.facts.keys() & {"tiny", "tied"}
    ) or None


@mistake
def tiny_as_zero(call, labels, dists, n_classes):
    """Your code does not tell a very small distance from 0. That happens with an epsilon, or with a
    test such as `isclose`. Compare with 0 exactly."""
    return (call.has_failed and call.facts["tiny"]) or None
