"""English entities and claims, from a dependency parse."""
