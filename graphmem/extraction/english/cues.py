"""What the checker reads of a claim's place in the parse."""

from collections.abc import Iterator

from graphmem.extraction.checking import COMPLETED, GOES_ON, MID_PHRASE, POINTS_BACK, common_cues
from graphmem.extraction.english.words import Sentence, Word, word_set
from graphmem.extraction.records import Claim

_GOES_ON = word_set("IN TO VBG VBN WDT WP WRB")
_ASIDES = word_set("because due since over than")
_POINT_BACK = word_set("his her their other another more")


def claim_cues(sentence: Sentence, speaker: str | None, claim: Claim) -> set[str]:
    found = common_cues(claim, sentence.text, speaker)
    span = _words_of(claim.object, sentence)
    if not span:
        return found | {"object:reworded"}
    head = next((word for word in reversed(span) if word.head not in span), span[-1])
    verb = head.head
    while verb and not verb.is_verb:
        verb = verb.head
    first, last = span[0].i, span[-1].i
    tags = [word.tag for word in sentence.words] + ["$", "$"]
    own = {
        f"head:{head.tag}",
        f"role:{head.dep}",
        f"named:{head.name.type if head.name else None}",
        f"shape:{' '.join(dict.fromkeys(tags[first : last + 1]))}",
        f"before:{sentence.lower(first - 1)}",
        f"before tag:{tags[first - 1]}",
        f"after:{sentence.lower(last + 1)}",
        f"after tags:{tags[last + 1]} {tags[last + 2]}",
        f"after tag:{tags[last + 1]}",
        f"noun:{head.tag} {len(span) > 1} {getattr(head.first('det', 'poss'), 'lower', '')}",
        # What was cut off the object may have been its point.
        *(f"left out:{child.dep}" for word in span for child in word.children if child not in span),
    }
    found |= own | {
        f"{claim.predicate} {cue}" for cue in own if cue.startswith(("noun", "named", "after tag:"))
    }
    found |= set(_signs_of_a_fragment(sentence, span, head))
    return found | (_of_verb(verb, head) if verb else {"verb:none"})


def _signs_of_a_fragment(sentence: Sentence, span: list[Word], head: Word) -> Iterator[str]:
    after = next((word for word in sentence.words[span[-1].i + 1 :] if not word.date), None)
    follows = after and after.i == span[-1].i + 1
    is_glued = after and after.start == span[-1].end and (after.tag == "POS" or after.text in "/-")
    # "Quieter, less crowded airports" and "a severe nut allergy" are about their last words.
    modifies = head.dep in ("amod", "compound", "nmod") or (
        head.tag.startswith("JJ") and bool(head.first("conj"))
    )
    is_cut_in_front = any(w.dep in ("compound", "npadvmod") for w in head.children if w.i < span[0].i)
    if (
        modifies
        or is_glued
        or is_cut_in_front
        or sentence.lower(span[0].i - 1) == "between"
        or span[-1].lower in ("once", "twice", "thrice")
        or (after and follows and after.is_noun and after.head is not head.head)
    ):
        yield MID_PHRASE
    elif after and after.tag in _GOES_ON and after.dep != "mark" and after.lower not in _ASIDES:
        yield GOES_ON
        if after.lower in ("to", "towards", "toward", "for", "of"):
            yield COMPLETED
    is_bare_count = head.tag == "CD" and head.dep == "dobj" and len(span) == 1
    if not head.name and (is_bare_count or _POINT_BACK.intersection(word.lower for word in head.children)):
        yield POINTS_BACK


def _of_verb(verb: Word, head: Word) -> set[str]:
    subject = verb.first("nsubj", "nsubjpass")
    others = [child for child in verb.children if child is not head and not head.descends_from(child)]
    return {
        f"verb:{verb.lower}",
        f"tense:{' '.join(word.lower for word in verb.all('aux', 'auxpass'))} {verb.tag}",
        f"clause:{verb.dep} {verb.head and verb.head.i < verb.i}",
        f"under:{verb.head and verb.head.lower}",
        f"doer:{subject and (subject.lower if subject.tag == 'PRP' else subject.tag)}",
        f"distance:{abs(head.i - verb.i).bit_length()}",
        f"reach:{subject and abs(verb.i - subject.i).bit_length()}",
        *(f"beside:{child.dep} {child.i > head.i}" for child in others),
        *(
            f"with:{child.lower}"
            for child in others
            if child.dep in ("advmod", "prep", "mark", "npadvmod", "prt")
        ),
    }


def _words_of(value: str, sentence: Sentence) -> list[Word]:
    """Where it stands. Failing that, its last word, since the rules reword a little."""
    text = sentence.text.lower()
    starts = {word.start for word in sentence.words}
    for part in (value.lower(), *value.lower().split()[-1:]) if value else ():
        if (start := min((each for each in starts if text.startswith(part, each)), default=None)) is not None:
            return [word for word in sentence.words if start <= word.start < start + len(part)]
    return []
