"""Only the released import path of the extractors."""
