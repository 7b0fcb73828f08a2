"""One module per topic. Each lists its top-level commands in `COMMANDS`."""
