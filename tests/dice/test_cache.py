from rpglab.dice import cache, uniform


def test_the_cache_lets_go_once_it_holds_too_much(monkeypatch):
    monkeypatch.setattr(cache, "MAX_MEGABYTES", 0.05)
    die = cache.with_bounded_cache(uniform)
    first = die(1, 6)
    assert die(1, 6) is first
    die(1, 1000)
    assert die(1, 6) is not first
