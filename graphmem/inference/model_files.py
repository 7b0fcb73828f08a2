"""A model's files, from a folder or from Hugging Face: from its cache with no network, else by download."""

import json
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from typing import Any

from graphmem.core.errors import SetupError

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


class Unsupported(Exception):
    """The model may be sound, but only sentence-transformers can run it."""


class ModelFiles:
    def __init__(self, name: str) -> None:
        self._folder = Path(name) if Path(name).is_dir() else None
        # sentence-transformers lets its own models go by their last name.
        names = [name] if self._folder or "/" in name else [f"sentence-transformers/{name}", name]
        failure = cannot_load(name, "there is no such model")
        for self._name in names:
            try:
                if self.find("modules.json") or self.find("config.json"):
                    return
            except SetupError as error:
                failure = error
        raise failure

    def find(self, file: str) -> Path | None:
        """None if the model has no such file."""
        file = str(PurePosixPath(file))
        if self._folder:
            return self._folder / file if (self._folder / file).is_file() else None
        from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

        constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            if cached := try_to_load_from_cache(self._name, file):
                return Path(cached) if isinstance(cached, str) else None
            return Path(hf_hub_download(self._name, file))
        except FileNotFoundError as error:
            # No answer. A model's weights are fetched last, so with them the cache has all that there is.
            weights = (try_to_load_from_cache(self._name, each) for each in _WEIGHTS)
            if _is_missing(error.__cause__) or any(isinstance(each, str) for each in weights):
                return None
            raise cannot_load(self._name, error) from error
        except Exception as error:
            if _is_missing(error):
                return None
            raise cannot_load(self._name, error) from error

    def json(self, file: str, *, required: bool = False) -> Any:
        found = self.find(file)
        if required and not found:
            raise cannot_load(self._name, f"it has no {file}")
        return json.loads(found.read_text("utf-8")) if found else {}


def _is_missing(error: BaseException | None) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) == HTTPStatus.NOT_FOUND


def cannot_load(name: str, cause: object) -> SetupError:
    return SetupError(
        f"Could not load or download the model {name}: {' '.join(str(cause).split()):.200}. Check the name "
        "and your connection to huggingface.co (HF_ENDPOINT names a mirror), or pass a model's folder."
    )
