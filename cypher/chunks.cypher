// The searchable parts of every kind of record.

// name: write
MATCH (o:GraphMem {uid: $owner_hash})
SET o.kinds = o.kinds + [kind IN $kinds WHERE NOT kind IN o.kinds]
WITH o
UNWIND $chunks AS row
MERGE (c:GraphMem {uid: row.properties.uid})
ON CREATE SET c:Chunk:GraphMemChunk, c += row.properties
WITH c, row
CALL (c, row) {
  MATCH (n:GraphMem {uid: row.record})
  MERGE (c)-[:PART_OF]->(n)
}
WITH c, row
WHERE row.embedding IS NOT NULL AND c.embedding IS NULL
CALL db.create.setNodeVectorProperty(c, 'embedding', row.embedding)

// name: texts
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid})
RETURN c.uid AS uid, c.heading AS heading, c.text AS text, c.by_topic AS by_topic

// name: delete_of
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:PART_OF]-(c:GraphMemChunk)
DETACH DELETE c
