// Sessions' summaries. Each version is DERIVED_FROM the turns that it added to the one before.

// name: uncovered
// A turn that was edited since it was summarized counts as new.
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
WHERE m.role <> 'system' AND m.withheld_by IS NULL AND NOT m.uid IN $leaving
  AND NOT EXISTS {
    (m)<-[:DERIVED_FROM]-(s:Summary) WHERE m.revision = 1 OR s.recorded_at >= m.recorded_at
  }
RETURN properties(m) ORDER BY m.at.epochSeconds, m.at.nanosecond, m.turn

// name: by_id
UNWIND $uids AS uid
MATCH (s:GraphMem {uid: uid})
WHERE s.owner = $owner
RETURN s {.*, sources: COLLECT {
  UNWIND s.evidence AS cited
  MATCH (m:GraphMem {uid: cited})
  RETURN m {id: m.uid, .message_id, .session}
}}

// name: is_indexed
RETURN EXISTS { (:GraphMem {uid: $uid})<-[:PART_OF]-() }

// name: from_here_on
UNWIND $uids AS uid
MATCH (first:GraphMem {uid: uid})
WITH first.series AS series, min(first.position) AS position
MATCH (s:GraphMem {series: series})
WHERE s.position >= position
RETURN s.uid AS uid, s.session AS session


// name: in_context
MATCH (v:GraphMem {series: $series})
WHERE ($as_of IS NULL OR v.at.epochMillis <= $as_of.epochMillis)
  AND ($known_at IS NULL OR v.valid_from <= $known_at)
RETURN properties(v) AS summary ORDER BY v.position DESC LIMIT 1

// name: remnants
// A session stands for about a hundred messages.
MATCH (s:GraphMem {owner: $owner, kind: 'session'})
WHERE NOT EXISTS { (s)-[:HAS_MESSAGE]->() } AND NOT EXISTS { (s)-[:HAS_SUMMARY]->()<-[:PART_OF]-() }
WITH s ORDER BY s.last_at.epochMillis DESC SKIP $keep / 100 + 1
UNWIND [s.uid] + COLLECT { MATCH (s)-[:HAS_SUMMARY]->()-[:PREVIOUS*0..]->(version) RETURN version.uid } AS uid
RETURN uid
