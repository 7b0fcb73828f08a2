"""The operator's methods of `GraphMemory`."""

from graphmem.api.services import Services


class Operations:
    _services: Services

    def warm_up(self) -> None:
        """Loads the models now, so that the first `add` or `recall` is quick."""
        self._services.pipeline.load_models()
