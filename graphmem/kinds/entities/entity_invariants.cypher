// name: an_entity_is_named_somewhere
MATCH (e:GraphMem:Entity) WHERE NOT EXISTS { (e)<-[:MENTIONS|NAMES]-() } AND e.parted IS NULL AND e.key IS NULL
RETURN e.uid
