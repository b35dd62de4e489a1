from narrative_spacy.model.kernels import kernel


def test_a_kernel_runs_with_no_place_for_its_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @kernel
    def double(number):
        return 2 * number

    assert double(4) == 8
    assert double.signatures
