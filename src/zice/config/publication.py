"""Settings that describe a dataset to GBIF."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, field_validator, model_validator

from zice.config.base import Settings
from zice.errors import ZiceError

COMMONS = "http://creativecommons.org"
LICENCES = {  # the only ones that GBIF takes, with their titles and addresses
    "CC0": ("Creative Commons CC0 1.0", f"{COMMONS}/publicdomain/zero/1.0/legalcode"),
    "CC-BY": ("Creative Commons Attribution 4.0", f"{COMMONS}/licenses/by/4.0/legalcode"),
    "CC-BY-NC": (
        "Creative Commons Attribution-NonCommercial 4.0",
        f"{COMMONS}/licenses/by-nc/4.0/legalcode",
    ),
}
SPELLINGS = {
    "CC0": r"cc0(10)?|.*creativecommonsorgpublicdomainzero10\w*",
    "CC-BY": r"ccby(40)?|.*creativecommonsorglicensesby40\w*",
    "CC-BY-NC": r"ccbync(40)?|.*creativecommonsorglicensesbync40\w*",
}
CONTACT = re.compile(r"(?:([^<>@]*?)[\s,<(]+)?<?([^\s,<>()@]+@[^\s,<>()@]+\.\w+)[>)]?")
REQUIRED = ("title", "publisher", "licence", "contact")
MIN_TITLE = 10  # characters; GBIF's validator finds fault with fewer


def _printable(text: str | None) -> str | None:
    """XML cannot hold control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in text or "").split()) or None


Text = Annotated[str | None, AfterValidator(_printable)]


class Publication(Settings):
    title: Text = None
    publisher: Text = None
    """The institution that publishes the records."""
    licence: Text = None
    """Of the records, not of the images: CC0, CC-BY or CC-BY-NC."""
    contact: Text = None
    """`NAME <ADDRESS>`, with an email address. GBIF cites this person as the dataset's author."""
    description: Text = None
    """A paragraph on the collection. It is optional."""

    @field_validator("licence")
    @classmethod
    def _one_that_gbif_takes(cls, licence: str | None) -> str | None:
        letters = re.sub(r"[\W_]", "", licence or "").lower()
        found = next(
            (name for name, form in SPELLINGS.items() if re.fullmatch(form, letters)), None
        )
        if licence and not found:
            raise ZiceError(f"GBIF takes the licence CC0, CC-BY or CC-BY-NC, and not `{licence}`.")
        return found

    @model_validator(mode="after")
    def _complete(self) -> Self:
        missing = [f"`{name}`" for name in REQUIRED if not getattr(self, name)]
        if missing and (len(missing) < len(REQUIRED) or self.description):
            raise ZiceError(f"To describe the dataset, GBIF also needs: {', '.join(missing)}.")
        if self.title and len(self.title) < MIN_TITLE:
            raise ZiceError(f"GBIF needs a `title` of {MIN_TITLE} characters or more.")
        if self.contact and not CONTACT.fullmatch(self.contact):
            raise ZiceError(f"Give `contact` as `NAME <EMAIL ADDRESS>`, not as `{self.contact}`.")
        return self

    @property
    def is_given(self) -> bool:
        return self.title is not None

    @property
    def contact_parts(self) -> tuple[str, str]:
        """The name and the email address."""
        found = CONTACT.fullmatch(self.contact or "")
        return ((found[1] or "").strip('"'), found[2]) if found else ("", "")
