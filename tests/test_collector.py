import gc

import pytest

import rpglab


@pytest.mark.parametrize("is_enabled", [False, True])
def test_loading_leaves_the_collector_as_it_was_even_if_it_fails(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        with pytest.raises(rpglab.Error):
            rpglab.load({"stats": {"hp": "1 +"}})
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()
