"""Loading a model on torch: from the cache with no network, else by one download."""

import sys
from collections.abc import Callable
from typing import TypeVar

from graphmem.core.forks import at_fork
from graphmem.inference.model_files import cannot_load

T = TypeVar("T")


def load_from_hub(load: Callable[..., T], name: str) -> T:
    from huggingface_hub import constants
    from transformers.utils import logging

    constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.disable_progress_bar()
    try:
        return load(name, local_files_only=True)
    except Exception:  # noqa: BLE001 - a missing or half-fetched model fails in many ways
        logging.enable_progress_bar()
    try:
        return load(name)
    except Exception as error:
        raise cannot_load(name, error) from error


def _keep_torch_to_one_thread() -> None:
    """Its OpenMP pool would wait for ever for the parent's threads."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


at_fork(after_in_child=_keep_torch_to_one_thread)
