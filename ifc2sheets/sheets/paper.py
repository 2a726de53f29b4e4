"""Standard paper sizes and scales, and how users write them. Lengths are millimetres."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from ..errors import InputError
from ..rectangles import Rectangle

ISO = {"A4": (297, 210), "A3": (420, 297), "A2": (594, 420), "A1": (841, 594), "A0": (1189, 841)}
ARCH = {
    "ARCH A": (304.8, 228.6),
    "ARCH B": (457.2, 304.8),
    "ARCH C": (609.6, 457.2),
    "ARCH D": (914.4, 609.6),
    "ARCH E": (1219.2, 914.4),
}
ANSI = {
    "ANSI A": (279.4, 215.9),
    "ANSI B": (431.8, 279.4),
    "ANSI C": (558.8, 431.8),
    "ANSI D": (863.6, 558.8),
    "ANSI E": (1117.6, 863.6),
}
PAPER_SIZES = ISO | ARCH | ANSI | {"ARCH E1": (1066.8, 762.0)}
OTHER_PAPER_NAMES = {"LETTER": "ANSI A", "TABLOID": "ANSI B", "LEDGER": "ANSI B"}
ORIENTATIONS = ("landscape", "portrait")

# The scales that a build chooses from, in metric sets and in imperial ones. Those between are on fewer scale rules.
SCALES = {
    False: (20, 25, 50, 75, 100, 150, 200, 250, 500, 1000, 2000),
    True: (24, 32, 48, 64, 96, 128, 192, 384, 768, 1536),
}
STEPS_BETWEEN = {False: (75, 150), True: (128,)}
LARGEST_SCALE, SMALLEST_SCALE = 10, 2000
INCH_FRACTIONS = ("1/2", "1/4", "1/8", "1/16", "1/32", "1/64", "3/4", "3/8", "3/16", "3/32")
# The primes, curly quotes and wide colon that word processors and Chinese keyboards give.
PLAIN_MARKS = str.maketrans("\u2033\u201d\u201c\u2032\u2019\u2018\uff1a", "\"\"\"''':")

CROWDED_SCALE = 100  # on A3, lettering is at its smallest from this scale on
BORDER = 7.0  # from the paper's edge to the frame
TITLE_STRIP, TITLE_FOOT = 40.0, 27.0  # the title block's width at the right and its height at the foot, on A3


@dataclass(frozen=True)
class Paper:
    """The paper that all sheets of a set share, with the scale of one kind of drawing on it."""

    name: str
    size: tuple[float, float]  # width and height, as the sheets are read
    scale: int
    imperial: bool

    @classmethod
    def named(cls, name: str, orientation: str, scale: int, imperial: bool) -> "Paper":
        """Return a paper of a standard size."""
        long, short = PAPER_SIZES[name]
        return cls(name, (long, short) if orientation == "landscape" else (short, long), scale, imperial)

    @property
    def per_metre(self) -> float:
        """Millimetres on paper for a metre of building."""
        return 1000 / self.scale

    @property
    def scale_text(self) -> str:
        """The scale as a sheet gives it."""
        return scale_text(self.scale, self.imperial)

    @property
    def scale_on_paper(self) -> str:
        """Such as `1:100 on A3`."""
        return f"{self.scale_text} on {self.name}"

    @property
    def is_landscape(self) -> bool:
        return self.size[0] > self.size[1]

    @property
    def enlargement(self) -> float:
        """How much larger than on A3 the title block and its lettering are. A large sheet is read from farther."""
        return max(1.0, math.sqrt(max(self.size) / ISO["A3"][0]))

    @property
    def roominess(self) -> float:
        """From 0 to 1, how far lettering may grow: with a large scale, which leaves room, and on large paper."""
        return min(max(math.log2(CROWDED_SCALE / self.scale * self.enlargement), 0), 1)

    @property
    def frame(self) -> Rectangle:
        """The border line around all that a sheet holds."""
        return Rectangle(0, 0, *self.size).grown(-BORDER)

    @property
    def title_block(self) -> Rectangle:
        """A strip along the right edge of landscape paper, or along the foot of portrait paper."""
        frame = self.frame
        if self.is_landscape:
            return frame._replace(left=frame.right - TITLE_STRIP * self.enlargement)
        return frame._replace(top=frame.bottom - TITLE_FOOT * self.enlargement)

    @property
    def drawing_area(self) -> Rectangle:
        """What the title block leaves of the frame."""
        if self.is_landscape:
            return self.frame._replace(right=self.title_block.left)
        return self.frame._replace(bottom=self.title_block.top)


def scale_text(scale: int, imperial: bool) -> str:
    """Return `1:100`, or in a set in feet and inches `1/4" = 1'-0"` or `1" = 20'`, where the scale has such a name."""
    inches = Fraction(12, scale)
    if imperial and inches.denominator.bit_count() == 1:
        return f'{inches}" = 1\'-0"'
    return f"1\" = {scale // 12}'" if imperial and scale % 12 == 0 else f"1:{scale}"


def parse_scale(given: str | float) -> int:
    """Return 100 for `1:100`, `1/100` or `100`, and 48 for `1/4"=1'-0"`, `1/4in` or `1/4`."""
    typed = "".join(str(given).lower().split()).translate(PLAIN_MARKS).replace("''", '"')
    inches = re.fullmatch(
        r"""(\d{1,3}(?:/[1-9]\d{0,2})?)("|in|inch)?(?:=(\d{1,4})(?:'|ft|foot|feet)(?:-?0"?)?)?""", typed
    )
    if inches and Fraction(inches[1]) and (inches[2] or inches[3] or inches[1] in INCH_FRACTIONS):
        scale = float(12 * int(inches[3] or 1) / Fraction(inches[1]))
    elif ratio := re.fullmatch(r"(?:m?1(?::|/|to))?(\d+(?:\.0)?|\d[,.]\d00)", typed):
        scale = float(re.sub(r"[,.](?=\d00)", "", ratio[1]))
    else:
        raise InputError(f'{given!r} is not a scale; write it as 1:100, or as 1/4in for 1/4" = 1\'-0"')
    if not LARGEST_SCALE <= scale <= SMALLEST_SCALE or not scale.is_integer():
        raise InputError(f"scale must be a whole ratio from 1:{LARGEST_SCALE} to 1:{SMALLEST_SCALE}, not 1:{scale:g}")
    return int(scale)


def parse_paper(given: str) -> tuple[str, str | None]:
    """Return the size's name and the orientation, if one is given, from `A3`, `arch-d` or `A2 portrait`."""
    typed = re.sub(r"[\s_,:-]", "", str(given).upper()).removeprefix("ISO").removeprefix("DIN")
    orientation = next((word for word in ORIENTATIONS if word.upper() in typed), None)
    typed = typed.replace((orientation or "").upper(), "")
    names = {name.replace(" ", ""): name for name in PAPER_SIZES} | OTHER_PAPER_NAMES
    if typed not in names:
        raise InputError(
            f"{given!r} is not a paper size; choose from A4 to A0, ARCH A to ARCH E, ARCH E1 and ANSI A to ANSI E"
        )
    return names[typed], orientation
