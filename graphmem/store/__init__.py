"""An open store: its policy, locks, chunks, queue and cold storage."""
