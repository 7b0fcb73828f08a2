"""The fitted weights. `training/ranker.py` writes the file."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple


class Weights(NamedTuple):
    ranking: Mapping[str, float]
    """For the parts of a score."""
    relevance: Mapping[str, Mapping[str, float]]
    """A logistic regression for each way of being found."""


FILE = files(__package__) / "weights.json"
FITTED = Weights(**json.loads(FILE.read_text("utf-8")))
