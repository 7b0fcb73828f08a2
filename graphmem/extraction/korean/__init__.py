"""Korean entities and claims, from morphemes. Particles mark each phrase's role, so no parser is needed."""
