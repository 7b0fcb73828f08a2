"""The real command line, with the tests' embedder and no extraction."""

from graphmem import GraphMemory
from graphmem.cli.main import main
from tests.support import NoExtraction, WordBag

initialise = GraphMemory.__init__


def with_quick_models(self, **options):
    initialise(self, **options | {"embedder": WordBag(), "extractor": NoExtraction()})


if __name__ == "__main__":
    GraphMemory.__init__ = with_quick_models
    main()
