import pytest

from tests.kinds.typed.crm import COMPANIES, RENEWAL, TYPES, Company, Deal


@pytest.fixture
def sales(memory):
    memory.types.declare(*TYPES)
    space = memory.user("alice")
    space.records.upsert(Company, COMPANIES, at="2025-01-01")
    space.records.upsert(Deal, RENEWAL, at="2025-01-10")
    yield space
    memory.flush()
    assert memory.check() == []
