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
