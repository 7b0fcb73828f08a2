"""Sessions, with their windows and summaries."""
