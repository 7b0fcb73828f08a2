"""The types of a small CRM."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from graphmem import EntityType, RelationType


class Company(EntityType, key="domain"):
    """An organisation that we sell to."""

    domain: str
    name: str
    employees: int | None = Field(default=None, ge=1)
    tags: list[str] = Field(default_factory=list)


class Person(EntityType, key="email"):
    email: str
    name: str


class Deal(EntityType):
    id: str
    name: str
    stage: Literal["discovery", "proposal", "negotiation", "won", "lost"] = "discovery"
    amount: Decimal | None = Field(default=None, description="In euros")
    closes: date | None = None
    account: Company | None = None
    owner: Person | None = None


class WorksAt(RelationType, source=Person, target=Company, single=True):
    title: str | None = None


class Acquired(RelationType, source=Company, target=Company):
    """Bought it."""


TYPES = Company, Person, Deal, WorksAt, Acquired
COMPANIES = [{"domain": f"{name.lower()}.example", "name": name} for name in ("Globex", "Initech", "Acme")]
RENEWAL = {"id": "D-17", "name": "Globex renewal", "amount": "5,000.50", "account": "globex.example"}
