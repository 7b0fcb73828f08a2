// Nodes of any kind, by id.

// name: kinds
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner AND NOT n:Chunk
RETURN n.uid, n.kind

// name: properties
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner
RETURN properties(n)

// name: delete
// A chunk goes with its record, unless it is a statement that several facts share.
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner
CALL (n) {
  MATCH (n)<-[:PART_OF]-(c:GraphMemChunk)
  DETACH DELETE c
}
DETACH DELETE n

// name: derived_from
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:DERIVED_FROM]-(n:GraphMem)
RETURN DISTINCT n.uid, n.kind

// name: derive
UNWIND $links AS link
MATCH (n:GraphMem {uid: link.uid})
UNWIND link.sources AS source
MATCH (s:GraphMem {uid: source})
WHERE s.owner = n.owner
MERGE (n)-[:DERIVED_FROM]->(s)
