"""What a store remembers about itself: its language, embedder and single-valued predicates."""

from typing import Any

from graphmem.core.errors import IncompatibleStore
from graphmem.core.ids import new_id
from graphmem.db.database import Database, Tx
from graphmem.db.migrations import await_indexes
from graphmem.inference.calibration import Calibration, calibrate
from graphmem.inference.embedding import Embedder, same_model


def read(tx: Tx) -> dict[str, Any]:
    return dict(tx.value("store.settings"))


def set_defaults(tx: Tx, **defaults: Any) -> dict[str, Any]:
    """Sets those that no other process has set, and returns all settings."""
    settings: dict[str, Any] = defaults | tx.value("store.settings", ["locked"])
    tx.run("store.update", settings=settings)
    return settings


def identity_of(embedder: Embedder) -> dict[str, Any]:
    named = {"embedder": embedder.name, "embedder_is_loadable": embedder.loadable}
    return named | {"probe": embedder.probe(), "embedder_id": new_id()}


def bind_embedder(database: Database, embedder: Embedder) -> dict[str, Any]:
    """Makes it the store's embedder if there is none, and refuses it if there is another."""
    probe = embedder.probe()
    settings = database.read(read)
    if "probe" not in settings:
        settings = database.write(lambda tx: set_defaults(tx, **identity_of(embedder)))
    if not same_model(probe, settings["probe"]):
        raise IncompatibleStore(
            f"This store was made with the embedder {settings['embedder']} ({len(settings['probe'])} "
            f"dimensions), and {embedder.name} ({len(probe)}) gives other vectors. Open it with the "
            "first; reembed() then changes it to another."
        )
    return settings


def calibration(database: Database, settings: dict[str, Any], embedder: Embedder) -> Calibration:
    """Kept for an embedder whose calls may cost time and money."""
    if settings.get("calibrated") != settings["embedder_id"]:
        measured = calibrate(embedder, settings["language"])
        settings = {"calibration": list(measured), "calibrated": settings["embedder_id"]}
        database.write(lambda tx: tx.run("store.update", settings=settings))
    return Calibration(*settings["calibration"])


def ensure_vector_index(database: Database, settings: dict[str, Any], *, filtered: bool) -> None:
    """A store that moves from 5.26 to a newer server gets its index again, with filters."""
    wanted, other = ("filtered", "plain") if filtered else ("plain", "filtered")
    if "probe" not in settings or settings.get("vector_index") == wanted:
        return
    dimensions = len(settings["probe"])
    # An index of another size is left by an earlier embedder.
    if database.read(lambda tx: tx.value("store.vector_dimensions")) not in (None, dimensions):
        database.write(lambda tx: tx.run(f"store.drop_{wanted}_vector_index"))
    database.write(lambda tx: tx.run(f"store.drop_{other}_vector_index"))
    database.write(lambda tx: tx.run(f"store.create_{wanted}_vector_index", dimensions=dimensions))
    await_indexes(database)
    database.write(lambda tx: tx.run("store.update", settings={"vector_index": wanted}))
