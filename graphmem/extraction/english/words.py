"""A parsed sentence, as plain objects that the rules can annotate."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphmem.text.dates import DateMention

SUBJECTS = ("nsubj", "nsubjpass", "csubj")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(slots=True, eq=False)
class Name:
    words: "list[Word]"
    text: str
    type: str


@dataclass(slots=True, eq=False)
class Word:
    """`tag` is a Penn Treebank tag, `dep` a ClearNLP relation, and `label` the entity recogniser's guess."""

    i: int
    text: str
    lower: str
    start: int
    tag: str
    dep: str
    label: str
    continues_label: bool
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)
    name: Name | None = field(default=None, repr=False)
    date: DateMention | None = None
    quoted: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    def all(self, *deps: str) -> "list[Word]":
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def has(self, *dependents: str) -> bool:
        return any(child.lower in dependents for child in self.children)

    def descends_from(self, other: "Word") -> bool:
        word = self.head
        while word and word is not other:
            word = word.head
        return word is other

    def subtree(self) -> "Iterator[Word]":
        pending = [self]
        while pending:
            word = pending.pop()
            yield word
            pending += word.children

    def attach(self, head: "Word | None", dep: str) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head:
            head.children = sorted([*head.children, self], key=lambda child: child.i)


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    words: list[Word]
    names: list[Name] = field(default_factory=list)

    def between(self, first: Word, last: Word) -> str:
        return self.text[first.start : last.end]

    def lower(self, i: int) -> str:
        """The word at `i` in lower case, or nothing beyond either end."""
        return self.words[i].lower if 0 <= i < len(self.words) else ""
