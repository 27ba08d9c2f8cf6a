"""One offline page of figures. It holds pictures and sentences, and not the code behind them."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

PAGE_FILE = "figures.html"
_START, _END = '<script id="figures" type="application/json">', "</script>"


class Control(msgspec.Struct, frozen=True):
    label: str
    values: list[str]
    is_switch: bool


class Frame(msgspec.Struct, frozen=True):
    image: bytes  # Clear, except for what moves.
    says: str


class Section(msgspec.Struct, frozen=True):
    name: str
    title: str
    description: str
    image: bytes
    note: str = ""  # Whose functions drew it.
    predict: str = ""
    options: list[str] = []
    right: str = ""
    why: str = ""
    controls: list[Control] = []
    frames: list[Frame] = []  # For each setting of the controls. The last control changes fastest.


class Page(msgspec.Struct, frozen=True):
    title: str
    sections: Sequence[Section]


def as_html(page: Page) -> str:
    data = msgspec.json.encode(page).decode().replace("<", "\\u003c")
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return template.replace(_START, _START + data)


def sections_in(path: Path) -> Sequence[Section]:
    """Of a page that `as_html` made. There are none if it has been deleted or damaged."""
    try:
        data = path.read_text(encoding="utf-8").partition(_START)[2].partition(_END)[0]
        return msgspec.json.decode(data, type=Page).sections
    except (OSError, ValueError):
        return ()
