// Corrections, and requests to forget. What this very message took back before counts as still there.

// name: claims
// The speaker's and the caller's claims so far that one of these cues leads to, newest first.
MATCH (c:GraphMem {owner: $owner, kind: 'claim'})
WHERE (c.retracted_at IS NULL OR c.retracted_by = $message) AND coalesce(c.message, '') <> $message
  AND c.said_at.epochMillis <= $at.epochMillis AND c.value_key <> ''
  AND ($project IS NULL OR c.personal OR c.project IS NULL OR c.project = $project)
  AND (c.message = $earlier OR c.predicate IN $predicates OR any(word IN $words WHERE toLower(c.text) CONTAINS word))
  AND NOT EXISTS { (c)-[:STATED_IN]->(m) WHERE coalesce(m.name, '') <> $name AND (m.name IS NULL) = ($name = '') }
RETURN c {.uid, .subject, .predicate, .object, .stance, .text, .message, .measure, .additive, .valid_from, .valid_to, .said_at,
          holds: c.retracted_at IS NOT NULL OR EXISTS {
            (c)<-[:SUPPORTED_BY]-(f)
            WHERE f.valid_to IS NULL OR c.valid_to.epochMillis = f.valid_to.epochMillis > $at.epochMillis
          },
          type: head([(c)-[:NAMES {role: 'object'}]->(e) | e.type])} AS claim
ORDER BY c.said_at.epochMillis DESC, c.recorded_at DESC, c.turn DESC

// name: holding
// The messages so far that hold all of the terms, newest first.
MATCH (c:GraphMem {owner: $owner, kind: 'message'})
WHERE c:Chunk AND all(term IN $terms WHERE ' ' + c.terms + ' ' CONTAINS ' ' + term + ' ')
MATCH (c)-[:PART_OF]->(m)
WHERE m.uid <> $message AND m.at.epochMillis <= $at.epochMillis AND ($project IS NULL OR m.project IS NULL OR m.project = $project)
WITH DISTINCT m ORDER BY m.at.epochMillis DESC, m.recorded_at DESC, m.turn DESC
RETURN m.uid AS uid, m.role AS role

// name: facts_of
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:SUPPORTED_BY]-(f:GraphMem)
WITH DISTINCT f
RETURN
// include: facts.record

// name: withhold
// With the assistant's replies, which tend to repeat what they were told.
UNWIND $uids AS uid
MATCH (said:GraphMem {uid: uid})
UNWIND [said] + [(said {role: 'user'})-[:NEXT]->(reply {role: 'assistant'}) | reply] AS m
WITH DISTINCT m
SET m.withheld_by = coalesce(m.withheld_by, $by)
RETURN m.uid

// name: undo
UNWIND ['message', 'expired', 'claim'] AS kind
MATCH (n:GraphMem {owner: $owner, kind: kind}) WHERE n.retracted_by IN $by OR n.withheld_by IN $by
REMOVE n.retracted_by, n.retracted_at, n.withheld_by
WITH n WHERE n:Claim
RETURN n.uid

// name: values
// For each message, the facts that share its words and held when it was said, the latest last.
UNWIND $asked AS asked
RETURN asked.message AS message, COLLECT {
  CALL db.index.fulltext.queryNodes('graphmem_terms', asked.lucene, {limit: $limit}) YIELD node
  MATCH (node)-[:PART_OF]->(f)
  WHERE NOT f.negated AND coalesce(f.project, '') = coalesce(asked.project, '')
    AND coalesce(f.valid_from.epochSeconds * 1000000 <= asked.at, true)
    // A message that is read again meets the facts as they were before it.
    AND f.recent_sources <> [asked.message]
    AND (coalesce(asked.at < f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond, true)
      OR EXISTS { (f)-[:ENDED_BY]->(c) WHERE c.message = asked.message })
  RETURN f {.subject, .predicate, .object, measure: f.exclusive} ORDER BY f.at.epochMillis
} AS facts
