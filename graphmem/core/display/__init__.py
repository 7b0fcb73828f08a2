"""How records look in a notebook: HTML, data frames and the plotted timeline."""
