// Entities, their aliases and their mentions.

// name: resolve
// An entity's id comes from its name. Another name for it is an Alias node with that name's id.
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
OPTIONAL MATCH (n)-[:ALIAS_OF]->(target:GraphMem)
WITH uid, coalesce(target, n) AS e
RETURN uid, e {.uid, .name, .type, .aliases}

// name: write
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $entities AS row
MERGE (e:GraphMem {uid: row.uid})
ON CREATE SET e:Entity, e.kind = 'entity', e.owner = o.owner, e.name = row.name, e.aliases = []
SET e.type = row.type
WITH o, e WHERE e.uid = $self
MERGE (o)-[:IS]->(e)

// name: mention
UNWIND $mentions AS row
MATCH (n:GraphMem {uid: row.record})
MATCH (e:GraphMem {uid: row.entity})
CREATE (n)-[:MENTIONS {named: row.named, borrowed_from: row.borrowed_from, leads: row.leads}]->(e)

// name: unmention
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
CALL (n) {
  MATCH (n)-[mention:MENTIONS]->(e:GraphMem)
  RETURN mention, e
  UNION
  MATCH (n)-[:NEXT]->(:GraphMem)-[mention:MENTIONS {borrowed_from: n.uid}]->(e:GraphMem)
  RETURN mention, e
}
DELETE mention
RETURN DISTINCT e.uid

// name: unmention_own
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})-[mention:MENTIONS]->(e:GraphMem)
DELETE mention
RETURN DISTINCT e.uid

// name: prune
// A name must not outlast the last text that held it.
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})
WHERE e:Entity
WITH e, EXISTS { (e)<-[:MENTIONS|SUBJECT|OBJECT|NAMES]-() } AS used
CALL (e, used) {
  MATCH (alias:GraphMem)-[:ALIAS_OF]->(e)
  WHERE NOT used OR NOT EXISTS { (e)<-[:MENTIONS|NAMES {named: alias.uid}]-() }
  DETACH DELETE alias
}
SET e.aliases = COLLECT { MATCH (alias:GraphMem)-[:ALIAS_OF]->(e) RETURN alias.name ORDER BY alias.name }
WITH e, used WHERE NOT used
DETACH DELETE e

// name: list
MATCH (e:GraphMem {owner: $owner, kind: 'entity'})
WHERE e.uid <> $self AND ($type IS NULL OR e.type = $type)
RETURN e {.uid, .name, .type, .aliases} ORDER BY toLower(e.name)

// name: retype
MATCH (e:GraphMem {uid: $uid})
SET e.type = $type

// name: redirect
// Moves mentions and claims from one entity to another: all of them, or those made under one name.
MATCH (from:GraphMem {uid: $source})
MATCH (to:GraphMem {uid: $target})
CALL (from, to) {
  MATCH (n:GraphMem)-[old:MENTIONS]->(from)
  WHERE $named IS NULL OR old.named = $named
  CREATE (n)-[new:MENTIONS]->(to)
  SET new = properties(old)
  DELETE old
}
MATCH (c:GraphMem)-[old:NAMES]->(from)
WHERE $named IS NULL OR old.named = $named
CREATE (c)-[new:NAMES]->(to)
SET new = properties(old)
DELETE old
RETURN DISTINCT c.uid

// name: make_alias
MATCH (kept:GraphMem {uid: $kept})
MERGE (alias:GraphMem {uid: $uid})
ON CREATE SET alias.name = $name, alias.owner = kept.owner
REMOVE alias:Entity, alias.aliases
SET alias:Alias, alias.kind = 'alias'
CREATE (alias)-[:ALIAS_OF]->(kept)
WITH kept, alias
CALL (kept, alias) {
  MATCH (other:GraphMem)-[old:ALIAS_OF]->(alias)
  CREATE (other)-[:ALIAS_OF]->(kept)
  DELETE old
}
SET kept.aliases = COLLECT { MATCH (a:GraphMem)-[:ALIAS_OF]->(kept) RETURN a.name ORDER BY a.name }

// name: unmake_alias
MATCH (alias:GraphMem {uid: $uid})-[link:ALIAS_OF]->(kept:GraphMem)
DELETE link
REMOVE alias:Alias
SET alias:Entity, alias.kind = 'entity', alias.aliases = [], alias.type = coalesce(alias.type, kept.type),
    alias.parted = true,
    kept.aliases = [name IN kept.aliases WHERE name <> alias.name]
RETURN kept.uid

// name: adjacent
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:SUBJECT|OBJECT]-(f:GraphMem)-[:SUBJECT|OBJECT]->(e:GraphMem)
WHERE NOT f.negated
  // include: facts.holds
RETURN uid, f.uid, e {.uid, .name, .type, .aliases} ORDER BY e.name, f.uid

// name: parted
MATCH (e:GraphMem {uid: $uid})
RETURN e.parted
