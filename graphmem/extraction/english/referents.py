"""Who or what a subject stands for."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphmem.extraction.english.morphology import singular
from graphmem.extraction.english.names import PRONOUNS
from graphmem.extraction.english.phrases import Phrases
from graphmem.extraction.english.words import SUBJECTS, Sentence, Word
from graphmem.extraction.findings import belonging
from graphmem.extraction.records import USER
from graphmem.extraction.vocabulary import Lexicon


class Party(NamedTuple):
    name: str
    person: bool = False
    owner: str | None = None
    role: str | None = None
    """What it is to its owner, such as "sister"."""
    named: bool = False


class Heard(NamedTuple):
    """A sentence, with who "I" and "you" are in it."""

    sentence: Sentence
    speaker: str | None
    listener: str | None = None


class Referents:
    """Follows one message. A pronoun with no single clear antecedent stands for nothing."""

    def __init__(self, lexicon: Lexicon, phrases: Phrases, last_turn: Callable[[], list[Heard]]) -> None:
        self._lexicon = lexicon
        self._phrases = phrases
        self._last_turn = last_turn
        self._recent: deque[Heard] = deque(maxlen=3)
        self._sentences = 0
        self.known_as: dict[tuple[str, str], str] = {}
        """The name of each (owner, role) that this message has given."""

    def hear(self, heard: Heard) -> None:
        self._recent.appendleft(heard)
        self._sentences += 1

    @property
    def was_asked(self) -> bool:
        """Whether the latest sentence comes straight after the other side's question."""
        return self._sentences == 1 and any(
            heard.sentence.text.endswith("?") for heard in self._last_turn()[-1:]
        )

    def party(self, word: Word) -> Party | None:
        """What a word of the latest sentence stands for."""
        if word.lower in ("he", "she", "his", "her"):
            return self._antecedent(word, self._is_person)
        if word.lower in ("it", "its"):
            return self._antecedent(word, self._is_thing, reach=2)
        if word.lower == "there":
            return self._antecedent(word, lambda _, w, __: w.name is not None and w.name.type == "place")
        if word.lower == "who" and word.head and word.head.head:
            word = word.head.head
        return self._described(self._recent[0], word)

    def owner(self, noun: Word) -> str | None:
        return self._owner(self._recent[0], noun)

    def role(self, noun: Word) -> str | None:
        return self._lexicon.roles.get(noun.lower) or self._lexicon.roles.get(singular(noun.lower))

    def _owner(self, heard: Heard, noun: Word) -> str | None:
        words = heard.sentence.words
        i = noun.i - 1
        while (
            i > 0
            and words[i].dep in ("amod", "compound", "nummod", "advmod", "nmod")
            and words[i].tag != "PRP$"
        ):
            i -= 1
        before = noun.first("poss") or (words[i] if i >= 0 else None)
        if before is None:
            return None
        if before.lower in ("my", "our"):
            return heard.speaker
        if before.lower == "your":
            return heard.listener
        if before.tag == "POS" and before.i:
            before = words[before.i - 1]
        elif before.dep != "poss":
            return None
        party = self.party(before) if heard is self._recent[0] else self._described(heard, before)
        return party.name if party else None

    def _described(self, heard: Heard, word: Word) -> Party | None:
        sentence = heard.sentence
        if word.lower in ("i", "we"):
            return Party(heard.speaker, person=True, named=True) if heard.speaker else None
        # In talk about software, "the user" is someone else.
        if word.lower == USER or (word.lower in PRONOUNS and not word.name):
            return None
        role, names = self.role(word), self._phrases.names_given(sentence, word)
        if name := names[0] if names else word.name:
            before = sentence.words[max(name.words[0].i - 1, 0)]
            role = role if names else self.role(before) if not before.name else None
            return Party(name.text, bool(role) or name.type == "person", role=role, named=True)
        is_bare_subject = word.dep in SUBJECTS and not word.first("det", "poss")
        if (
            word.tag == "NNP"
            and is_bare_subject
            and not role
            and (text := self._phrases.noun(sentence, word))
        ):
            return Party(text, person=True, named=True)
        owner = self._owner(heard, word)
        if role and not owner and _is_had_by_speaker(word):
            owner = heard.speaker
        if role and owner:
            if known := self.known_as.get((owner, role)):
                return Party(known, True, owner, role, named=True)
            thing = role if singular(word.lower) == word.lower else word.lower
            return Party(belonging(owner, thing), True, owner, role)
        text = self._phrases.noun(sentence, word)
        # "The limit for free accounts" is not any limit.
        purpose = next(
            (prep for prep in word.all("prep") if prep.lower == "for" and prep.i == word.i + 1), None
        )
        if (
            text
            and purpose
            and word.dep in SUBJECTS
            and (rest := self._phrases.prepositional(sentence, purpose))
        ):
            return Party(
                f"{text} {rest}" if not owner or word.has("our") else belonging(owner, f"{text} {rest}")
            )
        if text and owner:
            possessor = word.first("poss")
            is_spelled_out = possessor is not None and possessor.lower not in PRONOUNS
            return Party(text if is_spelled_out else belonging(owner, text), owner=owner)
        if text and word.is_noun and not role and not word.first("poss"):
            return Party(text)
        return None

    def _is_person(self, pronoun: Word, word: Word, party: Party) -> bool:
        other_sex = self._lexicon.male if pronoun.lower in ("she", "her") else self._lexicon.female
        if party.role:
            return party.role not in other_sex and word.tag != "NNS"
        if not word.name or word.dep in ("npadvmod", "intj", "appos", "dep", "ROOT"):  # Someone addressed.
            return False
        return word.name.type == "person" or (word.dep in SUBJECTS and word.name.type != "place")

    def _is_thing(self, _: Word, word: Word, party: Party) -> bool:
        is_argument = word.dep in ("dobj", "attr", *SUBJECTS) or (
            word.dep == "pobj" and party.owner is not None
        )
        return is_argument and word.tag != "NNS" and (not party.person or party.role in self._lexicon.pets)

    def _antecedent(
        self, pronoun: Word, fits: Callable[[Word, Word, Party], bool], reach: int = 3
    ) -> Party | None:
        for heard in self._history(reach):
            words = heard.sentence.words[: pronoun.i] if heard is self._recent[0] else heard.sentence.words
            found = [
                (word, party)
                for word in words[-60:]
                if (word.is_noun or word.name) and word.dep != "compound" and not word.date
                if not any(child.lower in ("his", "her", "its") for child in word.all("poss"))
                if (party := self._described(heard, word)) and fits(pronoun, word, party)
            ]
            subjects = [party for word, party in found if word.dep in SUBJECTS]
            for parties in ([party for _, party in found], subjects):
                if len({party.name for party in parties}) == 1:
                    return parties[0]
            if found:
                return None
        return None

    def _history(self, reach: int) -> Iterator[Heard]:
        yield from list(self._recent)[:reach]
        if self._sentences < reach:
            yield from self._last_turn()[::-1][: reach - self._sentences]


def _is_had_by_speaker(noun: Word) -> bool:
    verb = noun.head
    if verb is None or noun.dep != "dobj" or verb.lower not in ("have", "got", "adopted", "own"):
        return False
    return any(subject.lower in ("i", "we") for subject in verb.all("nsubj"))
