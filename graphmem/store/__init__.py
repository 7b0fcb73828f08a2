"""One module per memory kind: functions that take a transaction and an owner."""
