// Changing the embedder.

// name: unstaged
MATCH (c:GraphMem)
WHERE c.owner = $owner AND c.kind IS NOT NULL AND c:GraphMemChunk AND c.embedding IS NOT NULL
  AND coalesce(c.embedded_by, '') <> $embedder
RETURN c.uid

// name: stage
UNWIND $chunks AS row
MATCH (c:GraphMem {uid: row.uid})
SET c.embedded_by = $embedder
WITH c, row
CALL db.create.setNodeVectorProperty(c, 'next_embedding', row.vector)

// name: staged
MATCH (c:GraphMem)
WHERE c.owner = $owner AND c.kind IS NOT NULL AND c.next_embedding IS NOT NULL
RETURN c.uid

// name: swap
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid})
WHERE c.next_embedding IS NOT NULL
CALL db.create.setNodeVectorProperty(c, 'embedding', c.next_embedding)
REMOVE c.next_embedding
