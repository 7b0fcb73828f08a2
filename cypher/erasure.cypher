// Removing all that an owner has.

// name: counts
MATCH (n:GraphMem)
WHERE n.owner = $owner AND n.kind IS NOT NULL
RETURN CASE WHEN n:Chunk THEN 'chunk' ELSE n.kind END AS kind, count(*) AS count ORDER BY kind

// name: batch
MATCH (n:GraphMem)
WHERE n.owner = $owner AND n.kind IS NOT NULL AND n.uid <> $owner_uid
RETURN n.uid LIMIT $limit
