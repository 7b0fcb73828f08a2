// Items of LangGraph's store. An item's uid is the path of its namespace, so a prefix is one index range.

// name: live
(n.expires_at IS NULL OR n.expires_at > $now)

// name: under
MATCH (n:GraphMem) USING INDEX n:GraphMem(uid)
WHERE n.uid STARTS WITH $prefix AND
// include: items.live

// name: record
n {.uid, .namespace, .key, .value, .created_at, .updated_at, .ttl_seconds}

// name: put
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $items AS row
MERGE (n:GraphMem {uid: row.uid})
WITH o, n, row, n.kind IS NOT NULL AND
// include: items.live
AS stood
SET n:StoreItem, n += row, n.updated_at = $now,
    n.created_at = CASE WHEN stood THEN n.created_at ELSE $now END,
    n.position = CASE WHEN stood THEN n.position ELSE row.place END, n.place = null
WITH o, n
CALL (o, n) {
  MATCH (other:GraphMem)-[link:HAS_ITEM]->(n)
  DELETE link
}
CREATE (o)-[:HAS_ITEM]->(n)

// name: delete
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
CALL (n) {
  MATCH (n)<-[:PART_OF]-(c:GraphMemChunk)
  DETACH DELETE c
}
DETACH DELETE n

// name: get
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE
// include: items.live
RETURN
// include: items.record

// name: search
// include: items.under // unless: tagged
CALL db.index.fulltext.queryNodes('graphmem_tags', $lucene) YIELD node AS n // if: tagged
WHERE n.uid STARTS WITH $prefix AND // if: tagged
// include: items.live // if: tagged
WITH n, null AS score // unless: vector
CALL (n) { // if: vector
  OPTIONAL MATCH (n)<-[:PART_OF]-(c) // if: vector
  RETURN max(vector.similarity.cosine(c.embedding, $vector)) AS score // if: vector
} // if: vector
WITH n, score ORDER BY coalesce(score, -1) DESC, n.created_at, n.position, n.uid
SKIP $offset LIMIT $limit // unless: values
RETURN n.uid AS uid, score, n.value AS value // if: values
RETURN score, // unless: values
// include: items.record // unless: values
AS item // unless: values

// name: namespaces
// include: items.under
RETURN DISTINCT n.namespace

// name: refresh
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
SET n.expires_at = $now + duration({seconds: n.ttl_seconds})


// name: expired
MATCH (n:GraphMem {owner: $owner, kind: 'item'}) WHERE n.expires_at <= $now
RETURN n.uid

// name: count
// include: items.under
WITH n LIMIT $limit
RETURN count(n)

// name: nearest
CYPHER 25 // if: filtered
MATCH (c:GraphMemChunk) SEARCH c IN (VECTOR INDEX graphmem_vectors FOR $vector WHERE c.kind = 'item' // if: filtered
  AND c.project_hash = $lanes[0] // if: two_labels
  AND c.session_hash = $lanes[1] // if: three_labels
  LIMIT $limit) SCORE AS found // if: filtered
CALL db.index.vector.queryNodes('graphmem_plain_vectors', $limit, $vector) YIELD node AS c // unless: filtered
MATCH (c)-[:PART_OF]->(n:StoreItem)
WHERE n.uid STARTS WITH $prefix AND
// include: items.live
WITH n, max(vector.similarity.cosine(c.embedding, $vector)) AS score
RETURN n.uid AS uid, score, n.value AS value ORDER BY score DESC, n.created_at, n.position, uid

// name: untagged
MATCH (n:GraphMem) WHERE n.owner = $owner AND n.kind IS NOT NULL AND NOT n.kind IN ['claim', 'fact', 'message_version']
  AND n.tags IS NULL AND (n:StoreItem OR (n.metadata IS :: STRING NOT NULL AND n.metadata <> '{}'))
RETURN n.uid

// name: to_tag
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
RETURN n {.uid, .kind, .metadata, .namespace, .value, chunks: [(n:StoreItem)<-[:PART_OF]-(c) | c.uid]}
