"""Settings for the live services."""

from zice.config.base import Settings


class LiveSources(Settings):
    """Top-level settings; `Config` includes them."""

    @property
    def lists_illustrations(self) -> bool:
        return False

    @property
    def supplies_taxonomy(self) -> bool:
        return False

    @property
    def supplies_photographs(self) -> bool:
        return False

    @property
    def supplies_text(self) -> bool:
        return False
