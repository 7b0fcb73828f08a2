"""The graph view: choosing what to draw, and making a page of it."""
