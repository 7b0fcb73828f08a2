// Retention. What is left of an expired message is an Expired node with its id and none of its words.

// name: age
// The fields of retention.Age, for the message n.
{retention: n.retention, recorded_at: n.recorded_at.epochSeconds * 1000000 + n.recorded_at.microsecond,
 ttl: toInteger(n.ttl_seconds * 1000000), importance: n.importance, uses: coalesce(n.uses, 0),
 last_used_at: n.last_used_at.epochSeconds * 1000000 + n.last_used_at.microsecond,
 behind_a_decision: size([(n)<-[:DERIVED_FROM]-(d:Decision) | 1]) > 0,
 task_completed_at: head([(n)-[:FOR_TASK]->(t) | t.completed_at.epochSeconds * 1000000 + t.completed_at.microsecond])}

// name: has_own_ttl
(n.retention IN ['session', 'task'] OR n.ttl_seconds IS NOT NULL)

// name: messages
MATCH (n:GraphMem {owner: $owner, kind: 'message'})
WHERE n:Message AND NOT n:GraphMemQueued
  AND ($all OR
  // include: ageing.has_own_ttl
  )
RETURN n.uid AS id, n.session AS session, n.wording AS wording, n.at.epochMillis AS at, n.turn AS turn,
  n.length AS length, n.role = 'tool' AND n.cold_checksum IS NULL AS is_hot_tool_output,
// include: ageing.age
AS age

// name: count_uses
UNWIND $uses AS use
MATCH (m:GraphMem {uid: use[0]})
WHERE m:Message AND m.owner = $owner
SET m.uses = coalesce(m.uses, 0) + use[1], m.last_used_at = $now

// name: merge_repeats
UNWIND $pairs AS pair
MATCH (repeat:GraphMem {uid: pair[0]})
MATCH (kept:GraphMem {uid: pair[1]})
WITH kept, collect(repeat) AS repeats
SET kept.count = reduce(total = coalesce(kept.count, 1), m IN repeats | total + coalesce(m.count, 1)),
    kept.uses = reduce(total = coalesce(kept.uses, 0), m IN repeats | total + coalesce(m.uses, 0)),
    kept.last_used_at = reduce(last = kept.last_used_at, m IN repeats |
      CASE WHEN last IS NULL OR m.last_used_at > last THEN m.last_used_at ELSE last END),
    kept.importance = reduce(most = kept.importance, m IN repeats | CASE WHEN m.importance > most THEN m.importance ELSE most END)
WITH kept, repeats
UNWIND repeats AS repeat
CREATE (repeat)-[:MERGED_INTO]->(kept)
WITH kept, repeat
MATCH (earlier)-[link:MERGED_INTO]->(repeat)
CREATE (earlier)-[:MERGED_INTO]->(kept)
DELETE link

// name: expire
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
WITH m, head([(s)-[:HAS_MESSAGE]->(m) | s.uid]) AS session,
     COLLECT { MATCH (m)-[:PREVIOUS*]->(old) RETURN old.uid } AS versions
FOREACH (claim IN [(m)<-[:STATED_IN]-(c) | c] | SET claim.expired = true)
WITH collect(m) AS expired, collect(DISTINCT session) AS sessions, collect(versions) AS versions
CALL (expired) {
  UNWIND expired AS m
  MATCH (m)-[link:NEXT|HAS_MESSAGE|HAS_NOTE|FOR_TASK]-()
  WITH DISTINCT link
  DELETE link
}
FOREACH (m IN expired |
  SET m = m {.uid, .owner, .session, .at, .cold, .cold_checksum, .cold_bytes, kind: 'expired', expired_at: $now,
             keyed: CASE WHEN m.message_id IS NOT NULL THEN true END}
  REMOVE m:Message
  SET m:Expired)
RETURN sessions, versions

// name: spent_stubs
// With no cold copy to point to, no replay to refuse and nothing derived from it, a stub has no use.
MATCH (m:GraphMem {owner: $owner, kind: 'expired'})
WHERE m.cold IS NULL AND m.keyed IS NULL AND NOT EXISTS { (m)--() }
RETURN m.uid

// name: expired_in_session
MATCH (m:GraphMem {owner: $owner, kind: 'expired'}) WHERE m.session = $session
RETURN m.uid

// name: timelines_of
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:STATED_IN]-(stated {personal: false})
WITH DISTINCT stated.series AS series, stated.predicate AS predicate
RETURN predicate,
       COLLECT {
         MATCH (c:GraphMem {series: series}) WHERE c:Claim
         RETURN c {.uid, .value_key, .measure, .message, .expired}
       } AS claims,
       COLLECT { MATCH (f:GraphMem {series: series}) WHERE f:Fact RETURN f {.uid, .value_key} } AS facts

// name: thin_out
// An expired claim that only repeated what held changes no interval. The first and the last ten stay.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:STATED_IN]-()<-[:SUPPORTED_BY]-(f)
WITH DISTINCT f
CALL (f) {
  MATCH (f)-[:SUPPORTED_BY]->(c)
  WITH c ORDER BY coalesce(c.valid_from, c.said_at).epochMillis, c.said_at.epochMillis, c.turn
  RETURN collect(c)[1..-10] AS repeats
}
UNWIND repeats AS c
WITH c WHERE c.expired AND c.valid_to IS NULL AND NOT EXISTS { (c)<-[:ENDED_BY]-() }
RETURN c.uid

// name: unindex_closed_values
// A closed value whose messages have all expired stays in history, but is no longer searched.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:STATED_IN]-(stated)-[:INDEXED_AS]->(chunk)
WHERE NOT stated.personal
WITH DISTINCT chunk
WHERE NOT EXISTS { (chunk)<-[:INDEXED_AS]-(c) WHERE c.expired IS NULL }
  AND NOT EXISTS { (chunk)-[:PART_OF]->(f) WHERE f.valid_to IS NULL }
DETACH DELETE chunk

// name: shorten
// Of a bulky tool message, the first chunk stays.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.uid})
SET m += row, m.blocks = null
WITH m
MATCH (m)<-[:PART_OF]-(chunk) WHERE NOT m.text STARTS WITH chunk.text
DETACH DELETE chunk

// name: to_unindex
// Tool calls, and summaries of sessions that are over, which are past the cap or older than the TTL.
MATCH (n:GraphMem {owner: $owner, kind: $kind})
WHERE NOT n:Chunk AND EXISTS { (n)<-[:PART_OF]-() } AND NOT EXISTS { (n)<-[:HAS_SUMMARY]-()-[:HAS_MESSAGE]->() }
WITH n ORDER BY n.recorded_at.epochMillis DESC, n.at.epochMillis DESC
WITH collect(n) AS newest_first
UNWIND range(0, size(newest_first) - 1) AS place
WITH newest_first[place] AS n, place
WHERE place >= $keep OR n.recorded_at < $before
RETURN n.uid

// name: withdraw_copies
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid}) WHERE n.cold_checksum IS NULL
REMOVE n.cold

// name: old_stubs
// Those that nothing is derived from, past the newest so many.
MATCH (m:GraphMem {owner: $owner, kind: 'expired'}) WHERE NOT EXISTS { (m)<-[:STATED_IN|DERIVED_FROM]-() }
RETURN m.uid ORDER BY m.expired_at.epochMillis DESC, m.at.epochMillis DESC SKIP $keep

// name: drop_stubs
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid}) WHERE m:Expired
WITH m, m.cold[0] AS base
DETACH DELETE m
WITH base WHERE base IS NOT NULL
RETURN DISTINCT base

// name: shelves
MATCH (o:GraphMem {uid: $owner_uid}) WHERE NOT EXISTS { (:GraphMem {uid: $uid}) }
RETURN o.shelves

// name: restub
MERGE (m:GraphMem {uid: $stub.uid})
ON CREATE SET m:Expired, m = $stub, m.expired_at = datetime()
