from datetime import datetime

from graphmem import Record
from graphmem.core.ids import new_id
from graphmem.registry import indexing
from graphmem.registry.groups import Group, group_of
from graphmem.registry.kind import Drawn, Indexed, Kind, Shown, from_properties


class Recipe(Record):
    text: str
    minutes: int
    at: datetime


class Recipes(Group):
    def add(self, text, minutes):
        recipe = Recipe(id=new_id(), text=text, minutes=minutes, at=self._backend.now())
        entry = indexing.entry_for(self._services, "recipe", recipe)
        self._write(lambda locked: indexing.create(locked, "recipe", recipe, "COOKS", entry))
        return recipe


def sample(memory):
    return group_of(Recipes, memory.user("alice")).add("Roll the marzipan as Odile Marsh does.", 20)


RECIPE = Kind(
    "recipe",
    ("Recipe",),
    load=from_properties(Recipe),
    forget=indexing.forget_alone,
    indexed=Indexed(names=lambda recipe: [recipe.text]),
    shown=Shown("Recipes", lambda recipe: [f"{recipe.minutes} minutes"]),
    drawn=Drawn(details=("minutes",)),
    invariants="recipe_invariants",
)
