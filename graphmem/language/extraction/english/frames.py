"""Claims from verbs that the vocabulary knows, so that "based in" and "moved to" meet in `lives_in`."""

from collections.abc import Iterator

from graphmem.language.extraction.english.morphology import singular
from graphmem.language.extraction.english.phrases import Item
from graphmem.language.extraction.english.statement import Statement
from graphmem.language.extraction.english.words import Word
from graphmem.language.extraction.findings import Validity

_OBJECT_TYPES = {
    **dict.fromkeys(("lives_in", "comes_from", "born_in"), "place"),
    **dict.fromkeys(("works_at", "studies_at"), "organization"),
    "spouse": "person",
    "uses": "product",
}
_OVER_IF_PAST = frozenset(
    {"lives_in", "works_at", "works_as", "works_in", "studies_at", "spouse", "allergic_to"}
)
_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}


def read_frames(statement: Statement) -> bool:
    """Records what the vocabulary makes of the clause. False if it does not know the verb."""
    clause, lexicon = statement.clause, statement.lexicon
    if clause.lemma in lexicon.switches and _read_switch(statement):
        return True
    known = False
    done = clause.tense in ("past", "perfect") and not clause.negated and not clause.able
    for frame, governor in _frames(statement):
        if predicate := lexicon.events.get(frame):
            known |= _record(statement, predicate, governor, statement.when())
        elif predicate := lexicon.starts.get(frame):
            known |= done and _record(statement, predicate, governor, statement.when(), changed=True)
        elif predicate := lexicon.stops.get(frame):
            known |= done and _record_stop(statement, predicate, governor)
        elif (predicate := lexicon.states.get(frame)) and (when := _state_time(statement, predicate)):
            known |= _record(statement, predicate, governor, when)
    return known


def _frames(statement: Statement) -> Iterator[tuple[str, Word]]:
    """Each way to read the verb, such as "work at" or "be fan of", and the word that governs its object."""
    clause = statement.clause
    verb = clause.verb
    stem = f"be {verb.lower}" if clause.passive else clause.lemma
    if clause.able and clause.negated and f"cannot {stem}" in statement.lexicon.states:
        stem = f"cannot {stem}"
    stems = [
        " ".join([stem, *(word.lower for word in verb.all("prt") if word.lower not in ("back", "over"))])
    ]
    yield stems[0], verb
    if complement := verb.first("attr", "acomp", "dobj", "oprd"):
        noun = "job" if complement.lower in statement.lexicon.jobs else singular(complement.lower)
        stems = [f"{stem} {noun}", f"{stem} {complement.lower}"] + ([] if clause.lemma != "work" else stems)
        if stem in ("join", "leave"):
            stems.append(stem)
    for prep in statement.prepositions():
        # "Be from" needs its words side by side: "I'm tired from work" is not about origins.
        if clause.lemma != "be" or prep.head in (verb, complement):
            yield from ((f"{stem} {prep.lower}", prep) for stem in dict.fromkeys(stems))


def _state_time(statement: Statement, predicate: str) -> Validity | None:
    """When a state holds, or None if the clause tells of a single occasion."""
    clause = statement.clause
    if clause.able and not clause.negated and predicate not in ("speaks", "plays"):
        return None
    if clause.tense == "progressive" and clause.lemma not in statement.lexicon.ongoing:
        return None
    if clause.tense == "perfect" and (clause.lemma == "get" or clause.says("always")):
        return statement.when()
    continues = any(date.role in ("since", "for") for date in clause.dates) or clause.says(
        "since", "for", "all"
    )
    if clause.tense == "past" or (clause.tense == "perfect" and not continues and clause.lemma != "be"):
        is_brief = any(d.role == "in" and (d.period.end - d.period.start).days < 28 for d in clause.dates)
        if predicate not in _OVER_IF_PAST or is_brief or clause.negated:
            return None
        return statement.when(bygone=True)
    if clause.able and predicate == "dislikes":
        return Validity()
    return statement.when()


def _objects(statement: Statement, governor: Word) -> list[Item]:
    clause = statement.clause
    heads = governor.all("dobj", "pobj", "oprd") if governor.i >= clause.verb.i else []
    items = statement.items(
        [
            head
            for head in heads
            if (head.i > governor.i and not head.is_verb) or (head.tag == "VBG" and not head.children)
        ]
    )
    for head in [
        *governor.all("xcomp", "pcomp"),
        *(head for head in heads if head.tag == "VBG" and head.children),
    ]:
        if (
            governor is clause.verb
            and statement.lexicon.states.get(clause.lemma) not in ("likes", "dislikes", "prefers")
            and not clause.able
        ):
            continue
        verbs = [head]
        for verb in verbs:
            verbs += [
                other
                for other in verb.all("conj")
                if (other.tag[:2] in ("NN", head.tag[:2])
                and not other.first("nsubj", "aux", "neg"))
                or (other.first("aux")
                and other.all("aux")[0].tag == "TO")
            ]
        for verb in verbs:
            text = (
                statement.phrases.activity(clause, verb)
                if verb.is_verb
                else statement.phrases.noun(clause.sentence, verb)
            )
            if text and not verb.first("nsubj"):
                items.append(Item(verb, text))
    for head in heads:
        if (
            head.lower == "it"
            and statement.by_speaker
            and clause.tense == "present"
            and len(clause.words) < 7
        ):
            if (party := statement.referents.party(head)) and statement.referents.was_asked:
                items.append(Item(head, party.name))
    return items


def _record(
    statement: Statement, predicate: str, governor: Word, when: Validity, *, changed: bool = False
) -> bool:
    clause = statement.clause
    items = _objects(statement, governor)
    if when.stance == "deny" and is_qualified(statement, governor):
        return True
    if predicate == "lives_in":
        items = _homes(statement, items, when, changed)
    recorded = predicate == "lives_in" and bool(items or governor.first("pobj")) and not changed
    for n, item in enumerate(items):
        if changed and predicate == "works_at" and not _is_employer(statement, item):
            continue
        actual, value = _refined(predicate, item)
        if kind := _OBJECT_TYPES.get(actual):
            if item.name or (
                kind != "product" and item.is_bare and actual != "spouse" and _could_be_name(statement, item)
            ):
                statement.findings.mention(value, kind, certain=kind != "product")
        if (
            actual == "has"
            and item.word.first("relcl", "acl", "xcomp")
            and not statement.phrases.names_given(clause.sentence, item.word)
        ):
            if (
                not item.word.first("det", "nummod")
                or (item.word.first("relcl")
                and item.word.all("relcl")[0].first("aux"))
            ):
                continue
        time = when._replace(stance="deny") if item.negated and when.stance == "assert" else when
        statement.claim(actual, value, time, joins=n > 0)
        if actual in _OPPOSITES and time.stance == "assert" and clause.says("now"):
            statement.claim(_OPPOSITES[actual], value, time._replace(stance="end"))
        if actual == "has" and time.stance == "assert":
            _record_names(statement, item)
        recorded = True
    return recorded


def _refined(predicate: str, item: Item) -> tuple[str, str]:
    head = item.word
    if predicate == "has" and singular(head.lower) == "allergy" and " " in item.text:
        return "allergic_to", item.text.rsplit(" ", 1)[0]
    return predicate, item.text


def _record_names(statement: Statement, item: Item) -> None:
    role = statement.referents.role(item.word)
    for name in statement.phrases.names_given(statement.clause.sentence, item.word):
        statement.findings.mention(
            name.text, "thing" if not role or role in statement.lexicon.pets else "person"
        )
        statement.claim(role or singular(item.word.lower), name.text)


def is_qualified(statement: Statement, governor: Word) -> bool:
    """ "I don't drink coffee after six" does not deny drinking coffee."""
    clause = statement.clause
    if (
        clause.says("often", "always", "usually", "yet", "well", "enough")
        or (clause.verb.first("npadvmod")
        and not clause.dates
        and not clause.says("days"))
    ):
        return True
    if clause.says("much") and not clause.says("like", "enjoy"):
        return True
    return any(
        prep is not governor
        and prep.lower not in ("of", "because", "due", "since", "as")
        and clause.sentence.lower(prep.i + 1) != "all"
        for prep in statement.prepositions()
        if prep.i > governor.i
    )


def _could_be_name(statement: Statement, item: Item) -> bool:
    """For text in lower case, where only the grammar marks a name."""
    word = item.word
    if item.name or word.tag.startswith("NNP") or word.label in ("GPE", "ORG"):
        return True
    return item.is_bare and not all(map(statement.dictionary.knows, item.text.lower().split()))


def _homes(statement: Statement, items: list[Item], when: Validity, changed: bool) -> list[Item]:
    """A flat is no answer to where someone lives, and must not replace a town."""
    places = []
    for item in items:
        if item.text.lower() in statement.lexicon.tools:
            statement.claim("uses", item.text, when)
        elif item.word.lower in statement.lexicon.homes:
            inside = [
                noun
                for prep in statement.prepositions()
                if prep.lower in ("in", "of") and prep.i > item.word.i
                for noun in prep.all("pobj")
            ]
            towns = [town for town in statement.items(inside) if town.name]
            places += (
                towns[:1]
                if changed or not towns or (towns[0].word.head and towns[0].word.head.lower == "of")
                else []
            )
            if not towns:
                statement.claim("home", item.text, when)
        elif _could_be_name(statement, item) or (
            item.is_bare
            and item.word.tag == "NN"
            and item.text == item.word.text
            and item.word.lower not in statement.dictionary.verbs | statement.dictionary.adjectives
        ):
            places.append(item)
    return places


def _is_employer(statement: Statement, item: Item) -> bool:
    if (
        statement.clause.verb.first("dobj")
        and statement.clause.verb.all("dobj")[0].lower in statement.lexicon.jobs
    ):
        return True
    if item.word.lower in statement.lexicon.pastimes or item.text.lower() in statement.lexicon.pastimes:
        return False
    name = item.name
    return _could_be_name(statement, item) and not (
        name and name.type in ("place", "event") and name.words[-1].label == "GPE"
    )


def _record_stop(statement: Statement, predicate: str, governor: Word) -> bool:
    when = statement.when("end")
    heads = governor.all("dobj", "pobj")
    if predicate in ("works_at", "does") and any(head.lower in statement.lexicon.jobs for head in heads):
        named = statement.items(
            [n for p in statement.prepositions() if p.lower in ("at", "with") for n in p.all("pobj")]
        )
        named = named or [Item(w, w.name.text) for head in heads for w in head.all("compound") if w.name]
        statement.claim("works_at", named[0].text if named else "", when)
        return True
    recorded = False
    for item in statement.items(heads):
        actual = predicate
        if predicate == "does":
            actual = activity_of(statement, item, "works_at" if _is_employer(statement, item) else "does")
        elif (predicate == "works_at" and item.name and item.word.label == "GPE") or (predicate == "works_at" and not _is_employer(statement, item)) or (
            predicate == "lives_in" and not _could_be_name(statement, item)
        ) or (predicate == "has" and not statement.referents.owner(item.word)):
            continue
        statement.claim(actual, item.text, when)
        recorded = predicate != "has"  # The sale is a fact too.
    return recorded


def activity_of(statement: Statement, item: Item, otherwise: str) -> str:
    """What one does with the thing: coffee is drunk and chess is played."""
    if item.text.lower() in statement.lexicon.tools:
        return "uses"
    activities = statement.lexicon.activities
    return activities.get(item.text.lower()) or activities.get(item.word.lower, otherwise)


def _read_switch(statement: Statement) -> bool:
    """ "Switched from A to B" ends one value and starts another."""
    clause, lexicon = statement.clause, statement.lexicon
    if clause.tense not in ("past", "perfect") or clause.negated:
        return False
    sides = {
        prep.lower: statement.items(prep.all("pobj")) for prep in reversed(list(statement.prepositions()))
    }
    thing = clause.verb.first("dobj")
    old, new = sides.get("from", []), sides.get("to", [])
    if clause.lemma in ("replace", "swap", "ditch", "drop") and thing:
        old, new, thing = statement.items([thing]), sides.get("with") or sides.get("for", []), None
    if not new:
        return False
    moves_house = (
        clause.lemma in ("move", "relocate", "migrate") and activity_of(statement, new[0], "") != "uses"
    )
    subject, measure = None, False
    if thing and thing.lower in lexicon.jobs | {"jobs", "companies"}:
        predicate = "works_at"
    elif thing or not statement.subject.person:
        setting = statement.phrases.noun(clause.sentence, thing) if thing else statement.subject.name
        if not setting or not (
            new[0].name or new[0].word.tag == "CD" or new[0].word.first("nummod") or clause.lemma == "change"
        ):
            return False
        owner = statement.referents.owner(thing) if thing else statement.subject.owner
        subject, predicate = (owner, attribute(statement, setting)) if owner else (setting, "is")
        if not thing and not owner and activity_of(statement, new[0], "") == "uses":
            predicate = "uses"
        measure = predicate != "uses"
    elif moves_house:
        if not all(_could_be_name(statement, item) for item in new):
            return False
        predicate = "lives_in"
    else:
        predicate = activity_of(statement, new[0], activity_of(statement, old[0], "uses") if old else "uses")
    for items, when in ((old, statement.when("end")), (new, statement.when())):
        for item in items:
            if predicate in ("lives_in", "works_at"):
                statement.findings.mention(item.text, _OBJECT_TYPES[predicate], certain=True)
            statement.claim(predicate, item.text, when, subject=subject, measure=measure)
    return True


def attribute(statement: Statement, phrase: str) -> str:
    """The predicate for "my <phrase>"."""
    words = [
        statement.lexicon.attributes.get(word, word) if word.startswith(("fav", "colo")) else word
        for word in phrase.lower().replace("-", " ").split()
    ]
    return statement.lexicon.attributes.get(" ".join(words)) or "_".join(
        word for word in words if word.isalnum()
    )
