import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from narrative_spacy.components.base import collector_paused


def test_the_collector_is_left_as_it_was():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()


def test_other_threads_leave_the_collector_alone():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(collector_paused()(gc.isenabled)).result()
