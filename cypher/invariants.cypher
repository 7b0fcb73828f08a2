// What `graphmem check` holds the graph to. Each statement returns the nodes that break its rule.

// name: every_node_has_an_id_and_an_owner
MATCH (n:GraphMem)
WHERE n.uid IS NULL OR n.kind IS NULL OR (n.owner IS NULL AND NOT n.uid IN ['store', 'queue'])
RETURN coalesce(n.uid, elementId(n))

// name: no_erasure_or_restore_is_unfinished
MATCH (n:GraphMem) WHERE n.erasing OR n.restoring
RETURN DISTINCT n.owner

// name: no_link_crosses_owners
MATCH (a:GraphMem)-[link]->(b:GraphMem)
WHERE a.owner <> b.owner AND type(link) <> 'HAS_FRIEND'
  AND NOT a.owner STARTS WITH 'global:' AND NOT b.owner STARTS WITH 'global:'
RETURN a.uid

// name: a_message_is_in_one_session_or_is_a_note
MATCH (m:GraphMem:Message) WHERE COUNT { (m)<-[:HAS_MESSAGE|HAS_NOTE]-() } <> 1
RETURN m.uid

// name: a_session_is_one_chain
MATCH (s:GraphMem:Session)-[:HAS_MESSAGE]->(m)
WITH s, count(m) AS messages, sum(COUNT { (m)-[:NEXT]->() }) AS links,
     max(COUNT { (m)-[:NEXT]->() }) AS widest_out, max(COUNT { (m)<-[:NEXT]-() }) AS widest_in
WHERE links <> messages - 1 OR widest_out > 1 OR widest_in > 1
RETURN s.uid

// name: a_message_with_text_is_searchable
MATCH (m:GraphMem:Message) WHERE m.text =~ '(?sU).*[^\\s\\x1c-\\x1f].*' AND NOT EXISTS { (m)<-[:PART_OF]-() }
RETURN m.uid

// name: a_chunk_belongs_to_something
MATCH (c:GraphMemChunk) WHERE NOT EXISTS { (c)-[:PART_OF|INDEXED_AS]-() }
RETURN c.uid

// name: a_chunk_has_a_vector_of_the_right_size_unless_it_is_queued
MATCH (s:GraphMem {uid: 'store'})
MATCH (c:GraphMemChunk)
WHERE CASE WHEN c.embedding IS NULL THEN c.kind IN ['message', 'fact'] AND NOT EXISTS { (c)-[:PART_OF]->(:GraphMemQueued) }
           ELSE size(c.embedding) <> size(s.probe) END
RETURN c.uid

// name: a_claim_has_its_subject_and_its_message
MATCH (c:GraphMem:Claim)
WHERE NOT EXISTS { (c)-[:NAMES {role: 'subject'}]->() }
   OR (c.message IS NOT NULL AND NOT EXISTS { (c)-[:STATED_IN]->() })
RETURN c.uid

// name: a_fact_has_a_subject_and_support
MATCH (f:GraphMem:Fact) WHERE COUNT { (f)-[:SUBJECT]->() } <> 1 OR NOT EXISTS { (f)-[:SUPPORTED_BY]->() }
RETURN f.uid

// name: an_entity_is_named_somewhere
MATCH (e:GraphMem:Entity) WHERE NOT EXISTS { (e)<-[:MENTIONS|NAMES]-() } AND e.parted IS NULL
RETURN e.uid

// name: a_version_chain_has_one_current_version
MATCH (v:GraphMem) WHERE v.series IS NOT NULL AND v.position IS NOT NULL AND v.valid_from IS NOT NULL
WITH v.series AS series, collect(v.uid)[0] AS example, count(v) - count(v.valid_to) AS current
WHERE current > 1
RETURN example
