"""Bringing in the history that people already have."""

from graphmem.importers.importing import import_history, preview_import
from graphmem.importers.options import FORMATS, ImportOptions
from graphmem.importers.report import ImportReport, Skipped

__all__ = ["FORMATS", "ImportOptions", "ImportReport", "Skipped", "import_history", "preview_import"]
