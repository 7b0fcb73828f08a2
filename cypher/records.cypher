// Nodes of any kind, by id.

// name: kinds
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner AND NOT n:Chunk
RETURN n.uid AS uid, n.kind AS kind

// name: properties
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner
RETURN properties(n)

// name: delete
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner = $owner
WITH collect(n) AS doomed, collect(n.cold) AS cold
WITH cold, COLLECT {
  UNWIND doomed AS n
  UNWIND [n] + [(n)<-[:PART_OF]-(c:GraphMemChunk) | c] AS node
  RETURN DISTINCT node
} AS nodes
FOREACH (node IN nodes | DETACH DELETE node)
RETURN cold

// name: derived_from
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:DERIVED_FROM]-(n:GraphMem)
RETURN DISTINCT n.uid AS uid, n.kind AS kind

// name: derive
UNWIND $links AS link
MATCH (n:GraphMem {uid: link.uid})
UNWIND link.sources AS source
MATCH (s:GraphMem {uid: source})
WHERE s.owner = n.owner
MERGE (n)-[:DERIVED_FROM]->(s)

// name: update
UNWIND $nodes AS row
MATCH (n:GraphMem {uid: row.uid})
SET n += row

// name: mark
MERGE (n:GraphMem {uid: $node.uid})
SET n:Forgotten, n = $node
