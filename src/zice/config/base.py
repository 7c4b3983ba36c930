"""What all settings share."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo


class Settings(BaseModel):
    """A section of the config. The text below a field is its comment in config.yaml."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True
    )


def locate(path: Path, info: ValidationInfo) -> Path:
    # Only `load_config` passes a context; a job receives paths that are already resolved.
    if not info.context:
        return path
    path = Path(str(path).replace("{workflow}", str(info.context["workflow"])))
    path = info.context["data"] / path.expanduser()
    if not path.exists():
        raise ValueError(f"{path} does not exist")
    return path


InputPath = Annotated[Path, AfterValidator(locate)]
"""A file or folder of the user's: relative to the `data` setting, and checked before any job."""

Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
"""A name that becomes part of a path."""

Share = Annotated[float, Field(ge=0, le=1)]
