// Claims: what was said. Facts are derived from them.

// name: create
UNWIND $claims AS row
MERGE (c:GraphMem {uid: row.properties.uid})
ON CREATE SET c:Claim, c += row.properties
WITH c, row
CALL (c, row) {
  MATCH (m:GraphMem {uid: row.message})
  MERGE (c)-[:STATED_IN]->(m)
}
CALL (c, row) {
  MATCH (chunk:GraphMem {uid: row.properties.statement})
  MERGE (c)-[:INDEXED_AS]->(chunk)
}
UNWIND row.names AS name
MATCH (e:GraphMem {uid: name.entity})
MERGE (c)-[:NAMES {role: name.role, named: name.named}]->(e)

// name: create_with_facts
UNWIND $rows AS row
MATCH (s:GraphMem {uid: row.subject})
OPTIONAL MATCH (o:GraphMem {uid: row.object})
WITH collect([row, s, o]) AS found
UNWIND found AS one
WITH one[0] AS row, one[1] AS s, one[2] AS o
CREATE (s)<-[:NAMES {role: 'subject', named: row.subject}]-(c:GraphMem:Claim)<-[:SUPPORTED_BY]-(f:GraphMem:Fact)-[:SUBJECT]->(s)
SET c = row.claim, f = row.fact
WITH row, c, f, o WHERE o IS NOT NULL
CREATE (c)-[:NAMES {role: 'object', named: row.object}]->(o)<-[:OBJECT]-(f)

// name: of_series
// Each value of a many-valued predicate has a timeline of its own, so only the touched ones are read.
UNWIND $series AS wanted
CALL (wanted) {
  MATCH (n:GraphMem {series: wanted.series})
  RETURN collect(n) AS nodes
}
WITH wanted, nodes, wanted.values IS NULL OR any(n IN nodes WHERE n.measure OR n.replaces OR n.counts IS NOT NULL OR n.value_key = '') AS whole
WITH wanted, [n IN nodes WHERE whole OR n.value_key IN wanted.values] AS nodes
// New claims from $since on change only the facts that hold then or later: the tail. To derive it again takes the
// claims of the facts that overlap it. News, and an ending that was said, reach further back.
WITH wanted, nodes, $since IS NOT NULL AND size(nodes) > 40
  AND none(n IN nodes WHERE coalesce(n.is_news OR (n.stance = 'end' AND n.thread IS NOT NULL), false)) AS is_tail
WITH *, [f IN nodes WHERE f:Fact AND (NOT is_tail OR coalesce(f.valid_to.epochMillis >= $since, true))] AS facts
WITH *, CASE WHEN is_tail THEN reduce(first = $since, start IN [f IN facts | coalesce(f.valid_from.epochMillis, -9e15)] |
  CASE WHEN start < first THEN start ELSE first END) END AS overlap
RETURN wanted.series AS series, is_tail,
       COLLECT {
         UNWIND nodes AS n
         CALL (n, is_tail, overlap) {
           WITH * WHERE n:Claim AND (NOT is_tail OR coalesce(n.valid_from, n.said_at).epochMillis >= $since)
           RETURN n AS c
           UNION ALL
           WITH * WHERE is_tail AND n:Fact AND coalesce(n.valid_to.epochMillis >= overlap, true)
           MATCH (n)-[:SUPPORTED_BY|ENDED_BY]->(c)
           RETURN c
         }
         WITH DISTINCT c
         RETURN c {.*, names: [(c)-[name:NAMES]->(e) | {role: name.role, uid: e.uid, name: e.name}]}
       } AS claims,
       [f IN facts | f {.uid, .digest, .text, .personal, open: f.valid_to IS NULL}] AS facts

// name: by_id
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid})
RETURN c {.*, names: [(c)-[name:NAMES]->(e) | {role: name.role, uid: e.uid, name: e.name}]}

// name: of_messages
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
CALL (m) {
  MATCH (m)<-[:STATED_IN]-(c:GraphMem)
  RETURN c
  UNION
  MATCH (m)-[:NEXT]->(:GraphMem)<-[:STATED_IN]-(c:GraphMem {borrowed_from: m.uid})
  RETURN c
}
RETURN DISTINCT c.uid

// name: supporting
MATCH (f:GraphMem {uid: $fact})-[:SUPPORTED_BY]->(c:GraphMem)
RETURN c.uid AS claim, head([(c)-[:STATED_IN]->(m) | m.uid]) AS message

// name: endings_by_caller
// The caller's endings that would end nothing once these claims are gone. They hold the same words.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:SUPPORTED_BY]-(f:GraphMem)-[:ENDED_BY]->(c:GraphMem {stance: 'end'})
WHERE c.thread IS NULL
  AND NOT EXISTS { (f)-[:SUPPORTED_BY]->(other) WHERE NOT other.uid IN $uids }
RETURN DISTINCT c.uid

// name: retract
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid}) WHERE c.retracted_at IS NULL
SET c.retracted_at = $now, c.retracted_by = $by

// name: undo_corrections
MATCH (c:GraphMem {owner: $owner, kind: 'claim'}) WHERE c.added_for = $fact OR c.retracted_for = $fact
FOREACH (retracted IN CASE c.retracted_for WHEN $fact THEN [c] ELSE [] END |
  REMOVE c.retracted_for, c.retracted_at, c.retracted_by)
RETURN c.uid AS uid, c.added_for = $fact AS was_added

// name: caller_retracted
RETURN EXISTS {
  (:GraphMem {uid: $statement})<-[:INDEXED_AS]-(c) WHERE c.retracted_at IS NOT NULL AND c.message IS NULL
}

// name: drop_unsaid_statements
UNWIND $uids AS uid
MATCH (chunk:GraphMem {uid: uid})
WHERE NOT EXISTS { (chunk)<-[:INDEXED_AS]-() }
DETACH DELETE chunk

// name: series
MATCH (c:GraphMem {owner: $owner, kind: 'claim'})
WHERE ($subject IS NULL OR EXISTS { (c)-[:NAMES {role: 'subject'}]->(:GraphMem {uid: $subject}) })
  AND ($predicate IS NULL OR c.predicate = $predicate)
RETURN DISTINCT c.series AS series, c.predicate AS predicate

// name: read_before
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})<-[:STATED_IN]-(c:GraphMem)
// With no reason on record, what was retracted no later than the last edit went with that edit.
WHERE c.retracted_at IS NULL OR c.ruling = 'rejected' OR c.retracted_by <> 'rereading'
   OR (c.retracted_by IS NULL AND (m.revision = 1 OR c.retracted_at > m.recorded_at))
RETURN properties(c)

// name: rulings
MATCH (c:GraphMem {owner: $owner, kind: 'claim'})
WHERE c.ruling IS NOT NULL AND (c.retracted_at IS NULL OR c.ruling = 'rejected' OR c.retracted_by <> 'rereading')
RETURN c {.uid, .text, .model, action: c.ruling, at: c.recorded_at,
          source: {id: c.message, message_id: c.message_id, session: c.session}} AS ruling
ORDER BY c.recorded_at, c.said_at.epochMillis, c.turn, c.text
