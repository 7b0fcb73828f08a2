// Core blocks. Each is a version chain.

// name: holding
// The version of each block that holds now, or at $blocks_at.
MATCH (:GraphMem {uid: $owner_uid})-[:HAS_BLOCK]->(b:GraphMem) // unless: blocks_at
MATCH (b:GraphMem {owner: $owner, kind: 'block'}) // if: blocks_at
WHERE b:Block AND b.valid_from <= $blocks_at AND (b.valid_to IS NULL OR $blocks_at < b.valid_to) // if: blocks_at
RETURN properties(b) ORDER BY b.label

// name: hand_on_chunks
MATCH (:GraphMem {uid: $older})<-[stale:PART_OF]-(c:GraphMemChunk)
MATCH (newer:GraphMem {uid: $newer})
CREATE (c)-[:PART_OF]->(newer)
DELETE stale
