"""Settings for the attribute benchmarks and the captioner."""

from zice.config.base import Settings


class Benchmarks(Settings):
    """Top-level settings; `Config` includes them."""

    @property
    def is_benchmark(self) -> bool:
        return False
