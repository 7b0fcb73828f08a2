// Facts: the intervals that a timeline derives from claims.

// name: write
UNWIND $facts AS row
MERGE (f:GraphMem {uid: row.properties.uid})
SET f:Fact, f = row.properties
WITH f, row
CALL (f, row) {
  MATCH (f)-[link:SUBJECT|OBJECT|SUPPORTED_BY|ENDED_BY|PREVIOUS]->(n:GraphMem)
  WHERE NOT n.uid IN row[type(link)]
  DELETE link
}
CALL (f, row) {
  MATCH (f)<-[link:PART_OF]-(chunk:GraphMem) WHERE NOT chunk.uid IN row.statements
  DELETE link
}
CALL (f, row) {
  UNWIND row.statements AS uid
  MATCH (chunk:GraphMem {uid: uid})
  MERGE (chunk)-[:PART_OF]->(f)
}
WITH collect([f, row]) AS written
UNWIND written AS pair
WITH pair[0] AS f, pair[1] AS row
UNWIND ['SUBJECT', 'OBJECT', 'SUPPORTED_BY', 'ENDED_BY', 'PREVIOUS'] AS type
WITH f, row, type, [(f)-[link]->(n) WHERE type(link) = type | n.uid] AS linked
UNWIND [uid IN row[type] WHERE NOT uid IN linked] AS uid
MATCH (n:GraphMem {uid: uid})
CREATE (f)-[:$(type)]->(n)

// name: delete
UNWIND $uids AS uid
MATCH (f:GraphMem {uid: uid})
DETACH DELETE f

// name: record
f {.uid, .subject, .predicate, .object, .text, .negated, .valid_from, .valid_to, .conflict, .project, .at,
   .value, .metadata, .author, subject_id: head([(f)-[:SUBJECT]->(e) | e.uid]), object_id: head([(f)-[:OBJECT]->(e) | e.uid]),
   sources: COLLECT {
     MATCH (f)-[:SUPPORTED_BY]->(c:GraphMem) WHERE c.message IS NOT NULL
     WITH c ORDER BY c.said_at.epochMillis, c.turn
     RETURN DISTINCT {id: c.message, message_id: c.message_id, session: c.session, expired: c.expired IS NOT NULL}
   }}

// name: holds
// Neo4j orders equal instants by their zone, so $as_of is in microseconds since 1970.
AND coalesce(f.valid_from.epochSeconds * 1000000 + f.valid_from.microsecond <= $as_of, true)
AND coalesce($as_of < f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond, true)

// name: by_id
UNWIND $uids AS uid
MATCH (f:GraphMem {uid: uid})
WHERE f.owner = $owner
RETURN
// include: facts.record

// name: list
MATCH (f:GraphMem {owner: $owner, kind: 'fact'}) // unless: subject
MATCH (:GraphMem {uid: $subject})<-[:SUBJECT]-(f:GraphMem) // if: subject
WHERE NOT f:Chunk AND ($predicate IS NULL OR f.predicate = $predicate)
  AND ($project IS NULL OR f.project = $project OR f.personal)
  AND ($value_keys IS NULL OR f.value_key IN $value_keys)
  AND ($type IS NULL OR EXISTS { (f)-[:SUBJECT]->({type: $type}) })
  // include: facts.holds // if: as_of
WITH f ORDER BY coalesce(f.valid_from, f.at).epochMillis DESC, f.uid DESC LIMIT $latest // if: latest
RETURN
// include: facts.record

// name: personal
MATCH (:GraphMem {uid: $self})<-[:SUBJECT]-(f:GraphMem {personal: true})
RETURN f {.uid, .subject, .predicate, .object, .text, .valid_from, .valid_to, .at}

// name: supported_by
MATCH (:GraphMem {uid: $claim})<-[:SUPPORTED_BY]-(f:GraphMem)
RETURN f.uid

// name: opening_claim
MATCH (:GraphMem {uid: $uid})-[:SUPPORTED_BY]->(c:GraphMem)
RETURN c.uid LIMIT 1
