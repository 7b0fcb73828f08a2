"""Loading records from a CSV and a DataFrame, and querying them."""

import random
import time
from datetime import date, timedelta
from typing import Literal

import pandas

from benchmarks.harness import milliseconds, parser, temporary_folder, temporary_store
from graphmem import EntityType, Policy


class Company(EntityType):
    id: str
    name: str


class Deal(EntityType):
    id: str
    name: str
    stage: Literal["discovery", "proposal", "negotiation", "won", "lost"]
    amount: float
    closes: date
    account: Company


def deals(count: int) -> pandas.DataFrame:
    chance = random.Random(0)
    return pandas.DataFrame(
        {
            "id": f"D-{number}",
            "name": f"Order {number}",
            "stage": chance.choice(["discovery", "proposal", "negotiation", "won", "lost"]),
            "amount": chance.randrange(100, 100_000),
            "closes": date(2025, 1, 1) + timedelta(days=chance.randrange(365)),
            "account": f"C-{chance.randrange(count // 20)}",
        }
        for number in range(count)
    )


def main() -> None:
    arguments = parser(__doc__, data=False)
    arguments.add_argument("--rows", type=int, default=10_000)
    frame = deals(arguments.parse_args().rows)
    with temporary_folder() as folder, temporary_store(policy=Policy(in_process_worker=False)) as memory:
        memory.types.declare(Company, Deal)
        frame.to_csv(folder / "deals.csv", index=False)
        changed = frame.assign(stage=frame["stage"].where(frame.index % 10 > 0, "lost"))
        user = memory.user("csv")
        for name, records, rows in (
            ("A CSV, on a new server", user.records, folder / "deals.csv"),
            ("A DataFrame", memory.user("frame").records, frame),
            ("The same rows again, a tenth with a new stage", user.records, changed),
        ):
            start = time.perf_counter()
            counts = records.upsert(Deal, rows)
            print(f"{name}: {len(frame) / (time.perf_counter() - start):.0f} rows a second; {counts}")
        where = {"stage": "won", "amount": {"$gte": 50_000}}
        times = [milliseconds(lambda: user.records.find(Deal, where, limit=20)) for _ in range(3)]
        print(f"find by two fields: {min(times):.0f} ms")
        memory.user("frame").erase()
        print(
            f"Their vectors, through the queue: {len(frame) / milliseconds(memory.flush) * 1000:.0f} a second"
        )


if __name__ == "__main__":
    main()
