from datetime import UTC, datetime

import pytest

from graphmem.extraction.records import Utterance

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


@pytest.fixture(scope="session")
def extractor(spacy_extractor):
    return spacy_extractor


@pytest.fixture(scope="session")
def utter():
    def utter(text, *, after=None, at=NOW, **fields):
        previous = after and Utterance(id="q", text=after, at=at, role="assistant", speaker=None)
        return Utterance(id="m", text=text, at=at, **{"previous": previous, **fields})

    return utter


@pytest.fixture(scope="session")
def read(extractor, utter):
    return lambda text, **fields: extractor.extract([utter(text, **fields)])[0]


@pytest.fixture(scope="session")
def claims(read):
    """Each claim as "subject|predicate|object", with its stance unless it asserts."""
    return lambda text, **fields: {
        f"{claim.subject}|{claim.predicate}|{claim.object}|{claim.stance}".removesuffix("|assert")
        for claim in read(text, **fields).claims
    }


@pytest.fixture(scope="session")
def entities(read):
    return lambda text, **fields: {mention.name: mention.type for mention in read(text, **fields).entities}
