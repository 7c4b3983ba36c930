"""In: CUB or AWA2. Out: the VisEn study."""


def benchmark_targets():
    return []
