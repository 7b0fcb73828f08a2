"""Records in the caller's own types: entities with a key, whose fields are facts."""
