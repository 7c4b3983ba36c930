"""Rectangles on a scan, and lines of text in them."""

from typing import NamedTuple

Size = tuple[int, int]  # width and height


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        x, y = round(left), round(top)
        return cls(x, y, max(round(right) - x, 1), max(round(bottom) - y, 1))

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def edges(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom, as Pillow takes them."""
        return self.x, self.y, self.right, self.bottom

    def __str__(self) -> str:
        return ",".join(map(str, self))

    def scaled(self, size: Size, new_size: Size) -> "Box":
        """The same part of an image that is resized from `size` to `new_size`."""
        across, down = new_size[0] / size[0], new_size[1] / size[1]
        return Box.between(self.x * across, self.y * down, self.right * across, self.bottom * down)

    def turned(self, size: Size, rotation: int) -> "Box":
        """The same part of an image of `size` that is turned clockwise by `rotation` degrees."""
        box = self
        for _ in range(rotation % 360 // 90):
            box, size = Box(size[1] - box.bottom, box.x, box.height, box.width), size[::-1]
        return box


class Line(NamedTuple):
    """A line of printed text."""

    text: str
    box: Box
