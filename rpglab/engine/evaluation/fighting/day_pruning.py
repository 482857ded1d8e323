"""Leaves out of a day's problem all that cannot be part of the best day, since solving takes time for each part."""

from __future__ import annotations

from rpglab.engine.evaluation.fighting.day_problem import DayProblem, Offer


def _is_no_better(offer: Offer, other: Offer) -> bool:
    """Whether the other could take the place of every use of an offer, for no more cost and no less damage."""
    mine, theirs = offer.shape, other.shape
    # Two moves that last, or that each have a part of the turn to themselves, may be of use together.
    are_rivals = mine.takes in ("action", "bonus") and (not mine.lasts or mine.is_sustained)
    is_alike = theirs._replace(move=mine.move, allowed=mine.allowed, one_a_turn=mine.one_a_turn) == mine
    return (
        (are_rivals or mine.move == theirs.move)
        and is_alike
        and theirs.one_a_turn in (None, mine.one_a_turn)
        and theirs.allowed >= mine.allowed
        and other.most_per_fight is None
        and other.cost in ((), offer.cost)
        and other.toll >= offer.toll
        and all(other.damage[stance] >= damage for stance, damage in enumerate(offer.damage))
    )


def _does_anything(offer: Offer, problem: DayProblem) -> bool:
    brings = offer.shape.brings
    changes_some = any(
        each.damage[stance | brings] > each.damage[stance]
        or (stance | brings in each.shape.allowed) > (stance in each.shape.allowed)
        or problem.hits[stance | brings] > problem.hits[stance]
        for each in (problem.offers if brings else ())
        for stance in range(len(offer.damage))
    )
    return bool(offer.shape.allowed and (any(offer.damage) or offer.toll or changes_some))


def pruned(problem: DayProblem) -> DayProblem:
    sizes = {stock.id: stock.size for stock in problem.stocks}
    plain, *others = problem.offers
    kept = [plain]
    for offer in others:
        is_affordable = all(amount <= sizes[stock] + 1e-9 for stock, amount in offer.cost)
        if (
            is_affordable
            and _does_anything(offer, problem)
            and not any(_is_no_better(offer, each) for each in kept)
        ):
            # The plain attack always stays, since riders need it and since it fills the turns that are left.
            kept = [each for each in kept if each is plain or not _is_no_better(each, offer)]
            kept.append(offer)
    spent = {stock for offer in kept for stock, _ in offer.cost}
    buy_backs = tuple(each for each in problem.buy_backs if each.most and each.pool in spent)
    spent.update(stock for each in buy_backs for stock, _ in each.cost)
    stocks = tuple(stock for stock in problem.stocks if stock.id in spent)
    return problem._replace(offers=tuple(kept), stocks=stocks, buy_backs=buy_backs)
