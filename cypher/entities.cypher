// Entities, their aliases and their mentions.

// name: record
e {.uid, .name, .type, .aliases, .key, .project}

// name: named
// An entity's id comes from its name. Another name for it is an Alias node with that name's id.
// A record's id comes from its key, so it holds the ids of its name and its key.
CALL (uid) {
  MATCH (n:GraphMem {uid: uid}) WHERE n.owner = $owner AND (n:Entity OR n:Alias) RETURN n, true AS exact
  UNION ALL
  MATCH (n:GraphMem {name_id: uid}) RETURN n, false AS exact
  UNION ALL
  MATCH (n:GraphMem {key_id: uid}) WHERE n.key =~ '(?s).*\\p{L}.*' RETURN n, false AS exact
}
WITH uid, exact, coalesce(head([(n)-[:ALIAS_OF]->(target) | target]), n) AS e ORDER BY exact DESC
WITH uid, collect(DISTINCT e) AS found, true IN collect(exact) AS exact
WITH uid, found[0] AS e WHERE exact OR size(found) = 1

// name: resolve
UNWIND $uids AS uid
// include: entities.named
RETURN uid,
// include: entities.record
AS entity

// name: namesakes
CALL () { MATCH (e:GraphMem {name_id: $uid}) RETURN e UNION MATCH (e:GraphMem {key_id: $uid}) RETURN e }
WITH e WHERE e:Entity
RETURN e {.type, .key} ORDER BY e.key

// name: linked
MATCH (:GraphMem {uid: $uid})<-[:SUBJECT|OBJECT]-(f:GraphMem)-[:SUBJECT|OBJECT]->(e:GraphMem {type: $type})
WHERE NOT f.negated
  // include: facts.holds
WITH DISTINCT e LIMIT 2
RETURN
// include: entities.record

// name: begun_by
MATCH (e:GraphMem {owner: $owner, kind: 'entity'})
WHERE e.type = $type AND e.key IS NOT NULL AND toLower(e.name) STARTS WITH $start
WITH e LIMIT 2
RETURN
// include: entities.record

// name: write
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $entities AS row
MERGE (e:GraphMem {uid: row.uid})
ON CREATE SET e:Entity, e.kind = 'entity', e.owner = o.owner, e.name = row.name, e.aliases = []
SET e.type = CASE WHEN e.key IS NULL THEN row.type ELSE e.type END
WITH o, e WHERE e.uid = $self
MERGE (o)-[:IS]->(e)

// name: mention
// `named` is the id of the name that the record uses, and `also` lists any others that it uses.
UNWIND $mentions AS row
MATCH (n:GraphMem {uid: row.record})
MATCH (e:GraphMem {uid: row.entity})
CREATE (n)-[:MENTIONS {named: row.named, also: row.also, borrowed_from: row.borrowed_from, leads: row.leads}]->(e)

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
// Expiry changes no timeline, so an alias that this text gave now stands by itself.
CALL (mention, e) {
  MATCH (alias:GraphMem {origin: 'text'})-[:ALIAS_OF]->(e) WHERE alias.uid IN mention.also + mention.named
  REMOVE alias.origin
}
DELETE mention
RETURN DISTINCT e.uid

// name: prune
// A name must not outlast the last text that held it.
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})
WHERE e:Entity
WITH e, e.key IS NOT NULL OR EXISTS { (e)<-[:MENTIONS|SUBJECT|OBJECT|NAMES]-() } AS used
CALL (e, used) {
  MATCH (alias:GraphMem)-[:ALIAS_OF]->(e)
  WHERE NOT used OR (alias.key IS NULL
    AND NOT EXISTS { (e)<-[use:MENTIONS|NAMES]-() WHERE alias.uid IN coalesce(use.also, []) + use.named })
  DETACH DELETE alias
}
SET e.aliases = COLLECT { MATCH (alias:GraphMem)-[:ALIAS_OF]->(e) RETURN alias.name ORDER BY alias.name }
WITH e, used WHERE NOT used
DETACH DELETE e

// name: list
MATCH (e:GraphMem {owner: $owner, kind: 'entity'})
WHERE e:Entity AND e.uid <> $self AND ($type IS NULL OR e.type = $type)
WITH e ORDER BY toLower(e.name), e.key
RETURN
// include: entities.record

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
// `origin` is 'text', 'acronym', or null for the caller. `through` lists the entities that it came along with.
MATCH (kept:GraphMem {uid: $kept})
MERGE (alias:GraphMem {uid: $uid})
ON CREATE SET alias.name = $name, alias.owner = kept.owner
REMOVE alias:Entity, alias.aliases
SET alias:Alias, alias.kind = 'alias', alias.origin = $origin
CREATE (alias)-[:ALIAS_OF]->(kept)
WITH kept, alias
CALL (kept, alias) {
  MATCH (other:GraphMem)-[old:ALIAS_OF]->(alias)
  CREATE (other)-[:ALIAS_OF]->(kept)
  SET other.through = coalesce(other.through, []) + alias.uid
  DELETE old
}
SET kept.aliases = COLLECT { MATCH (a:GraphMem)-[:ALIAS_OF]->(kept) RETURN a.name ORDER BY a.name }

// name: unmake_alias
// The aliases that came along with it leave with it. Returns their ids and its own.
MATCH (alias:GraphMem {uid: $uid})-[link:ALIAS_OF]->(kept:GraphMem)
DELETE link
REMOVE alias:Alias, alias.origin, alias.through
SET alias:Entity, alias.kind = 'entity', alias.type = coalesce(alias.type, kept.type),
    alias.parted = coalesce($parted, alias.parted)
WITH alias, kept
CALL (alias, kept) {
  MATCH (own:GraphMem)-[old:ALIAS_OF]->(kept) WHERE alias.uid IN own.through
  CREATE (own)-[:ALIAS_OF]->(alias)
  SET own.through = own.through[..head([n IN range(0, size(own.through) - 1) WHERE own.through[n] = alias.uid])]
  DELETE old
  RETURN collect(own.uid) + $uid AS leaving
}
// A record that used names of both now mentions both.
CALL (kept, leaving) {
  MATCH (n:GraphMem)-[old:MENTIONS]->(kept) WHERE old.also IS NOT NULL
  WITH n, old, [name IN old.also + old.named WHERE name IN leaving] AS going,
    [name IN old.also + old.named WHERE NOT name IN leaving] AS staying
  WHERE going <> [] AND staying <> []
  CREATE (n)-[new:MENTIONS]->(kept)
  SET new = properties(old)
  SET new.named = going[0], new.also = CASE WHEN size(going) > 1 THEN going[1..] END,
      old.named = staying[0], old.also = CASE WHEN size(staying) > 1 THEN staying[1..] END
}
WITH alias, kept, leaving
SET alias.aliases = COLLECT { MATCH (a:GraphMem)-[:ALIAS_OF]->(alias) RETURN a.name ORDER BY a.name },
    kept.aliases = COLLECT { MATCH (a:GraphMem)-[:ALIAS_OF]->(kept) RETURN a.name ORDER BY a.name }
RETURN kept.uid AS kept, leaving

// name: adjacent
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[leaving:SUBJECT|OBJECT]-(f:GraphMem)-[:SUBJECT|OBJECT]->(e:GraphMem)
WHERE NOT f.negated AND type(leaving) IN $leaves_by AND ($relations = [] OR f.predicate IN $relations)
  // include: facts.holds
WITH uid, f, e ORDER BY e.name, f.uid
RETURN uid AS origin, f.uid AS fact,
// include: entities.record
AS entity

// name: parted
MATCH (e:GraphMem {owner: $owner, kind: 'entity'}) WHERE e.parted
RETURN e.uid

// name: alias_state
MATCH (n:GraphMem {uid: $uid})
RETURN n {.name, .origin, .parted, has_aliases: coalesce(n.aliases <> [], false),
  alias_of: head([(n)-[:ALIAS_OF]->(e) | e.uid])}

// name: long_names
UNWIND ['entity', 'alias'] AS kind
MATCH (n:GraphMem {owner: $owner, kind: kind})
WHERE n.name =~ '(?s).+[ -].+[ -].+'
  AND (n.name STARTS WITH $initial OR toLower(n.name) STARTS WITH 'the ')
RETURN n.name AS name, coalesce(head([(n)-[:ALIAS_OF]->(e) | e.uid]), n.uid) AS entity

// name: grounds
// For entities with aliases: is the main name still used, and is each alias, alone and beside another name?
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid}) WHERE e.aliases <> []
WITH e, COLLECT { MATCH (e)<-[use:MENTIONS|NAMES]-() RETURN DISTINCT coalesce(use.also, []) + use.named } AS uses
RETURN e.uid AS entity, e.key IS NOT NULL OR any(names IN uses WHERE e.uid IN names) AS name_is_used, COLLECT {
  MATCH (alias:GraphMem)-[:ALIAS_OF]->(e) WHERE any(names IN uses WHERE alias.uid IN names)
  RETURN alias {.uid, .name, .origin, given: any(names IN uses WHERE alias.uid IN names AND size(names) > 1)}
  ORDER BY size(coalesce(alias.through, [])), size(alias.name) DESC
} AS aliases

// name: merged_records
CALL () { MATCH (n:GraphMem {name_id: $uid}) RETURN n UNION MATCH (n:GraphMem {key_id: $uid}) RETURN n }
WITH n WHERE n:Alias
RETURN n.uid
