"""Cuts text into pages that fit the terminal."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from rich.text import Text

from iriskit.learner import keys
from iriskit.reports import terminal
from iriskit.reports.feedback import Block
from iriskit.reports.terminal import console

# Lines that belong together, such as a paragraph, or some code with its output.
Passage = list[Text]


def styled(block: Block) -> Text:
    """An example is not indented, because Python would refuse it when it is pasted."""
    return Text(block.text) if block.role == "example" else terminal.styled(block)


def show_blocks(blocks: list[Block]) -> None:
    """With an empty line between them."""
    console.print(Text("\n\n").join(map(styled, blocks)))


def lines_of(text: Text, width: int) -> Passage:
    """One item for each row that the text takes in a terminal of this width."""
    return list(text.wrap(console, width, overflow="fold", no_wrap=False))


def joined(passages: Iterable[Passage]) -> Passage:
    """With an empty line between them."""
    lines: Passage = []
    for passage in filter(None, passages):
        lines += [Text(), *passage] if lines else passage
    return lines


def pages_of(passages: Iterable[Passage], height: int) -> list[Passage]:
    """A passage is cut only if it is longer than a page."""
    height = max(height, 1)
    pages: list[Passage] = [[]]
    for passage in passages:
        together = joined([pages[-1], passage])
        if len(together) <= height or len(passage) > height:
            pages[-1:] = [together[at : at + height] for at in range(0, len(together) or 1, height)]
        else:
            pages.append(passage)
    return pages


@dataclass
class Pager:
    """The page that the reader is on."""

    number: int = 0
    count: int = 1

    def page(self, passages: Iterable[Passage], height: int) -> Passage:
        pages = pages_of(passages, height)
        self.count = len(pages)
        self.number = min(self.number, self.count - 1)
        return pages[self.number]

    @property
    def is_at_end(self) -> bool:
        return self.number == self.count - 1

    def turn(self, key: str) -> bool:
        """Follow a key, and say whether it was one that turns pages."""
        if key in (keys.SPACE, keys.DOWN):
            self.number = min(self.number + 1, self.count - 1)
        elif key in ("b", keys.UP):
            self.number = max(self.number - 1, 0)
        else:
            return False
        return True

    def legend(self) -> str:
        return f"Page {self.number + 1} of {self.count}.  Space: next page  b: page before"


def clear() -> None:
    if console.is_terminal and console.legacy_windows:
        # An old Windows console knows no escape codes, and Rich can't clear it.
        os.system("cls")
    else:
        console.clear()


def draw(lines: Passage) -> None:
    """Replace what the terminal shows. No new line follows the last, or the first would scroll."""
    with console:
        clear()
        console.print(Text("\n").join(lines), end="" if console.is_terminal else "\n\n")


def show(passages: list[Passage]) -> None:
    """One page at a time, or all at once if no person is at the keyboard."""
    if not (console.is_terminal and keys.is_keyboard()):
        console.print(Text("\n").join(joined(passages)))
        return
    pager = Pager()
    with keys.single_keys():
        while True:
            page = pager.page(passages, console.height - 2)
            draw([*page, Text(), Text(f"{pager.legend()}  q: quit", "dim")])
            key = keys.read_key() or ""
            key = keys.SPACE if key == keys.ENTER else key
            if key in (keys.QUIT, keys.ESCAPE) or (key == keys.SPACE and pager.is_at_end):
                break
            pager.turn(key)
    console.print()
