"""Rectangles on a scan, and lines of text in them."""

from typing import NamedTuple

Size = tuple[int, int]  # width and height


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: float, top: float, right: float, bottom: float) -> Box:
        x, y = round(left), round(top)
        return cls(x, y, max(round(right) - x, 1), max(round(bottom) - y, 1))

    @classmethod
    def around(cls, boxes: list[Box]) -> Box:
        lefts, tops, rights, bottoms = zip(*(box.edges for box in boxes), strict=True)
        return cls.between(min(lefts), min(tops), max(rights), max(bottoms))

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

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns in an array."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def __str__(self) -> str:
        return ",".join(map(str, self))

    def moved(self, across: int, down: int) -> Box:
        return self._replace(x=self.x + across, y=self.y + down)

    def grown(self, margin: int, size: Size) -> Box:
        """With a margin on each side, as far as an image of `size` reaches."""
        right, bottom = min(self.right + margin, size[0]), min(self.bottom + margin, size[1])
        return Box.between(max(self.x - margin, 0), max(self.y - margin, 0), right, bottom)

    def shared_with(self, other: Box) -> Box | None:
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box.between(left, top, right, bottom) if left < right and top < bottom else None

    def distance_to(self, other: Box) -> int:
        """The wider of the gaps between them, across and down; 0 if they overlap."""
        across = max(self.x - other.right, other.x - self.right)
        return max(across, self.y - other.bottom, other.y - self.bottom, 0)

    def scaled(self, size: Size, new_size: Size) -> Box:
        """The same part of an image that is resized from `size` to `new_size`."""
        across, down = new_size[0] / size[0], new_size[1] / size[1]
        return Box.between(self.x * across, self.y * down, self.right * across, self.bottom * down)

    def turned(self, size: Size, rotation: int) -> Box:
        """The same part of an image of `size` that is turned clockwise by `rotation` degrees."""
        box = self
        for _ in range(rotation % 360 // 90):
            box, size = Box(size[1] - box.bottom, box.x, box.height, box.width), size[::-1]
        return box


class Line(NamedTuple):
    """A line of printed text."""

    text: str
    box: Box
