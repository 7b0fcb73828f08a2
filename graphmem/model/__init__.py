"""Records and pure rules. Nothing here touches a database or a model."""
