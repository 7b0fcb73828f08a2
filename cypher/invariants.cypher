// What `graphmem check` holds the graph to. Each statement returns the nodes that break its rule.

// name: every_node_has_an_id_and_an_owner
MATCH (n:GraphMem)
WHERE n.uid IS NULL OR n.kind IS NULL OR (n.owner IS NULL AND NOT n.uid IN ['store', 'queue', 'retention'])
RETURN coalesce(n.uid, elementId(n))

// name: no_erasure_or_restore_is_unfinished
MATCH (n:GraphMem) WHERE n.erasing OR n.restoring
RETURN DISTINCT n.owner

// name: no_link_crosses_owners
MATCH (a:GraphMem)-[link]->(b:GraphMem)
WHERE a.owner <> b.owner AND type(link) <> 'HAS_FRIEND'
  AND NOT a.owner STARTS WITH 'global:' AND NOT b.owner STARTS WITH 'global:'
RETURN a.uid

// name: a_chunk_belongs_to_something
MATCH (c:GraphMemChunk) WHERE NOT EXISTS { (c)-[:PART_OF|INDEXED_AS]-() }
RETURN c.uid

// name: a_chunk_has_a_vector_of_the_right_size_unless_it_is_queued
MATCH (s:GraphMem {uid: 'store'})
MATCH (c:GraphMemChunk)
WHERE CASE WHEN c.embedding IS NULL THEN c.kind IN ['message', 'fact'] AND c.keywords_only IS NULL AND NOT EXISTS { (c)-[:PART_OF]->(:GraphMemQueued) }
           ELSE size(c.embedding) <> size(s.probe) END
RETURN c.uid

// name: a_version_chain_has_one_current_version
MATCH (v:GraphMem) WHERE v.series IS NOT NULL AND v.position IS NOT NULL AND v.valid_from IS NOT NULL
WITH v.series AS series, collect(v.uid)[0] AS example, count(v) - count(v.valid_to) AS current
WHERE current > 1
RETURN example


// name: a_node_has_a_label_of_its_kind
MATCH (n:GraphMem) WHERE NOT n:Chunk AND n.kind IS NOT NULL AND none(label IN $labels[n.kind] WHERE label IN labels(n))
RETURN n.uid
