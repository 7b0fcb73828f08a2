"""Claims from verbs that the vocabulary knows, so that "based in" and "moved to" meet in `lives_in`."""

from collections.abc import Iterator

from graphmem.extraction.english.morphology import singular
from graphmem.extraction.english.phrases import TASTES, Item
from graphmem.extraction.english.statement import Statement
from graphmem.extraction.english.words import Word
from graphmem.extraction.findings import Validity
from graphmem.text.predicates import LASTING, OBJECT_TYPES

_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
_SHORTEST_STAY_DAYS = 28


def read_frames(statement: Statement) -> bool:
    """Records what the vocabulary makes of the clause. False if it makes nothing of it."""
    clause, lexicon = statement.clause, statement.lexicon
    known = False
    done = clause.is_done and not clause.negated and not clause.able
    for frame, governor in _frames(statement):
        if predicate := lexicon.events.get(frame):
            is_event = predicate != "visited" or clause.tense == "perfect"
            known |= is_event and _record(statement, predicate, governor, statement.when())
        elif predicate := lexicon.starts.get(frame):
            known |= done and _record(statement, predicate, governor, statement.when(), changed=True)
        elif predicate := lexicon.stops.get(frame):
            known |= done and _record_stop(statement, predicate, governor)
        elif (predicate := lexicon.states.get(frame)) and (when := _state_time(statement, predicate)):
            known |= _record(statement, predicate, governor, when)
    return known


def _frames(statement: Statement) -> Iterator[tuple[str, Word]]:
    """Each way to read the verb, such as "work at" or "be fan of", and the word that governs its object."""
    clause, lexicon = statement.clause, statement.lexicon
    verb = clause.verb
    stem = f"be {verb.lower}" if clause.passive else clause.lemma
    if clause.able and clause.negated and f"cannot {stem}" in lexicon.states:
        stem = f"cannot {stem}"
    stem = " ".join([stem, *(word.lower for word in verb.all("prt") if word.lower not in ("back", "over"))])
    yield stem, verb
    if verb.has("there") and not verb.first("prep"):
        yield next((frame for frame in (f"{stem} at", f"{stem} in") if frame in lexicon.states), stem), verb
    complement = verb.first("attr", "acomp", "dobj", "oprd")
    stems = [stem]
    if complement:
        noun = "job" if complement.lower in lexicon.jobs else singular(complement.lower)
        stems = [f"{stem} {noun}", f"{stem} {complement.lower}"]
    for prep in statement.prepositions():
        # "Be from" needs its words side by side: "I'm tired from work" is not about origins.
        if clause.lemma == "be" and prep.head not in (verb, complement):
            continue
        link = f"out {prep.lower}" if prep.head and prep.head.lower == "out" else prep.lower
        frames = [f"{each} {link}" for each in stems]
        # "Study law at Leiden" names a place as "study at" does; "move the sofa to" is no "move to".
        if lexicon.states.get(f"{stem} {prep.lower}") in LASTING or stem == "join":
            frames.append(f"{stem} {prep.lower}")
        yield from ((frame, prep) for frame in dict.fromkeys(frames))


def _state_time(statement: Statement, predicate: str) -> Validity | None:
    """When a state holds, or None if the clause tells of a single occasion."""
    clause = statement.clause
    if clause.able and predicate == "dislikes":
        return Validity()
    if clause.able and not clause.negated and predicate not in ("speaks", "plays"):
        return None
    if clause.tense == "progressive" and clause.lemma not in statement.lexicon.ongoing:
        return None
    continues = clause.says("since", "for", "all", "always") or clause.lemma == "be" or clause.passive
    if clause.tense == "past" or (clause.tense == "perfect" and not continues):
        stays = [date.period.end - date.period.start for date in clause.dates if date.role == "in"]
        if predicate not in LASTING or clause.negated or any(s.days < _SHORTEST_STAY_DAYS for s in stays):
            return None
        return statement.when(bygone=True)
    return statement.when()


def _objects(statement: Statement, predicate: str, governor: Word) -> list[Item]:
    clause = statement.clause
    heads = [head for head in governor.all("dobj", "pobj", "oprd") if head.i > governor.i]
    doings = [head for head in heads if head.tag == "VBG" and head.first("dobj", "prep", "prt")]
    items = statement.items([head for head in heads if head not in doings])
    if predicate in TASTES or predicate == "does":
        # After an object, "to save time" gives a purpose.
        for head in (*doings, *governor.all("xcomp", "pcomp")[: 0 if items else 1]):
            items += statement.phrases.activities(clause, head)
    for head in [*heads, *(word for word in clause.verb.all("advmod") if word.lower == "there")]:
        # "I love it" is mostly praise, unless it answers a question or reports a change.
        is_clear = head.lower in ("it", "there") and (
            statement.referents.was_asked or clause.says("now", "anymore")
        )
        if is_clear and statement.by_speaker and (party := statement.referents.party(head)):
            items.append(Item(head, party.name))
    return items


def _record(
    statement: Statement, predicate: str, governor: Word, when: Validity, *, changed: bool = False
) -> bool:
    if when.stance == "deny" and statement.is_qualified(governor):
        return True
    items = _objects(statement, predicate, governor)
    understood = predicate == "lives_in" and not changed
    if predicate == "lives_in" and changed and not (statement.subject.person or statement.subject.named):
        return False
    if predicate == "lives_in":
        understood |= any(item.word.lower in statement.lexicon.homes for item in items)
        items = list(_places(statement, items, when, expected=governor.lower == "in" and not changed))
    elif predicate == "works_at" and changed:
        items = [item for item in items if _is_employer(statement, item)]
    elif predicate == "has" and statement.clause.able:  # "I can't have dairy"
        items = [item for item in items if statement.activity_with(item, "")]
    elif predicate == "has":
        items = [item for item in items if not _is_errand(item.word) and not item.word.has("to")]
    elif predicate in ("works_in", "works_at") and governor is not (
        first := next(statement.prepositions(), governor)
    ):
        items = [item for item in items if item.name or (predicate == "works_at" and first.lower != "on")]
    for n, item in enumerate(items):
        time = when._replace(stance="deny") if item.negated and when.stance == "assert" else when
        _record_item(statement, predicate, item, time, joins=n > 0)
    return understood or bool(items)


def _record_item(statement: Statement, predicate: str, item: Item, when: Validity, *, joins: bool) -> None:
    clause, value = statement.clause, item.text
    if predicate == "has" and singular(item.word.lower) == "allergy" and item.word.first("prep"):
        return
    if predicate == "has" and singular(item.word.lower) == "allergy" and " " in value:
        predicate, value = (
            "allergic_to",
            value.rsplit(" ", 1)[0].removeprefix("severe ").removeprefix("mild "),
        )
    elif predicate == "works_in" and item.word.has("a", "an"):
        predicate = "works_at"
    elif predicate == "speaks":
        value = value.split()[-1]
    elif predicate == "lives_in" and clause.verb.lower == "based" and not statement.subject.person:
        predicate = "based_in"
    elif predicate == "does" or (predicate == "has" and clause.able):
        predicate = statement.activity_with(item, predicate)
    kind = OBJECT_TYPES.get(predicate)
    if kind and (predicate == "lives_in" or statement.could_be_name(item)):
        statement.findings.mention(value, kind, certain=True)
    elif value.lower() in statement.lexicon.tools and predicate == "uses":
        statement.findings.mention(value, "product")
    statement.claim(predicate, value, when, joins=joins)
    if when.stance != "assert":
        return
    if predicate in _OPPOSITES and clause.sentence.lower(item.word.i + 1) == "now":
        statement.claim(_OPPOSITES[predicate], value, when._replace(stance="end"))
    if predicate == "has":
        role = statement.referents.role(item.word)
        for name in statement.phrases.names_given(clause.sentence, item.word):
            statement.relate(statement.subject.name, role or singular(item.word.lower), name.text, when)


def _is_errand(thing: Word) -> bool:
    """ "I have a report to finish" is about the finishing."""
    return any(aux.tag == "TO" for verb in thing.all("relcl", "acl") for aux in verb.all("aux"))


def _places(statement: Statement, items: list[Item], when: Validity, *, expected: bool) -> Iterator[Item]:
    """A flat is no answer to where someone lives, and must not replace a town."""
    dictionary = statement.dictionary
    for item in items:
        word = item.word
        if item.text.lower() in statement.lexicon.tools:
            statement.claim("uses", item.text, when)
        elif word.lower in statement.lexicon.homes and not item.name:
            towns = [town for town in statement.items(statement.governed_by("in", "of")) if town.name]
            yield from towns[:1]
            if not towns:
                statement.claim("home", item.text, when)
        elif statement.could_be_name(item) or (
            item.is_bare and (expected or word.lower not in dictionary.verbs)
        ):
            yield item


def _is_employer(statement: Statement, item: Item) -> bool:
    lexicon = statement.lexicon
    if any(word.lower in lexicon.jobs for word in statement.clause.verb.all("dobj")):
        return True
    is_other = item.word.lower in lexicon.pastimes or item.word.label == "EVENT" or _is_town(statement, item)
    return not is_other and statement.could_be_name(item)


def _is_town(statement: Statement, item: Item) -> bool:
    """The recogniser takes many firms for places, so the dictionary must know the name too."""
    return item.word.label in ("GPE", "LOC") and statement.dictionary.knows(item.word.lower)


def _record_stop(statement: Statement, predicate: str, governor: Word) -> bool:
    when = statement.when("end")
    heads = governor.all("dobj", "pobj")
    if predicate in ("works_at", "does") and any(head.lower in statement.lexicon.jobs for head in heads):
        employers = [item.text for item in statement.items(statement.governed_by("at", "with"))]
        employers += [word.name.text for head in heads for word in head.all("compound") if word.name]
        statement.claim("works_at", employers[0] if employers else "", when)
        return True
    is_alone = governor is statement.clause.verb and not heads and not governor.has("from", "by")
    if predicate == "works_at" and is_alone and statement.clause.lemma not in ("leave", "lose"):
        statement.claim(predicate, "", when)
        return True
    recorded = False
    for item in statement.items(heads):
        if ended := _ended_predicate(statement, predicate, item):
            if kind := OBJECT_TYPES.get(ended):
                statement.findings.mention(item.text, kind, certain=True)
            statement.claim(ended, item.text, when)
            recorded = ended != "has"  # The sale is a fact too.
    return recorded


def _ended_predicate(statement: Statement, predicate: str, item: Item) -> str | None:
    if predicate == "does":
        return statement.activity_with(item, "works_at" if _is_employer(statement, item) else "does")
    if predicate == "works_at" and _is_town(statement, item):
        days = [(statement.now - date.moment).days for date in statement.clause.dates]
        return "lives_in" if days and min(days) >= _SHORTEST_STAY_DAYS else None
    if predicate == "works_at":
        return predicate if _is_employer(statement, item) and not item.word.first("poss") else None
    if predicate == "has":
        return predicate if statement.referents.owner(item.word) else None
    return predicate if statement.could_be_name(item) else None
