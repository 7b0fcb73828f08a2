// Messages and sessions.

// name: known
UNWIND $keys AS key
OPTIONAL MATCH (m:GraphMem {uid: key.uid})
OPTIONAL MATCH (f:GraphMem {uid: key.forgotten})
WITH key, m, f WHERE m IS NOT NULL OR f IS NOT NULL
RETURN key.uid, properties(m)

// name: open_sessions
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $sessions AS row
MERGE (s:GraphMem {uid: row.uid})
ON CREATE SET s:Session, s.kind = 'session', s.owner = o.owner, s.name = row.name, s.turns = 0
FOREACH (new IN CASE s.turns WHEN 0 THEN [true] ELSE [] END | CREATE (o)-[:HAS_SESSION]->(s))
RETURN properties(s)

// name: update_sessions
UNWIND $sessions AS row
MATCH (s:GraphMem {uid: row.uid})
SET s += row

// name: create
UNWIND $messages AS row
MATCH (parent:GraphMem {uid: row.parent})
CREATE (m:GraphMem:Message)
SET m = row.properties
FOREACH (turn IN CASE WHEN m.session IS NULL THEN [] ELSE [true] END | CREATE (parent)-[:HAS_MESSAGE]->(m))
FOREACH (note IN CASE WHEN m.session IS NULL THEN [true] ELSE [] END | CREATE (parent)-[:HAS_NOTE]->(m))

// name: link
UNWIND $pairs AS pair
MATCH (a:GraphMem {uid: pair[0]})
MATCH (b:GraphMem {uid: pair[1]})
CREATE (a)-[:NEXT]->(b)

// name: relink
// Puts a session's chain in time order again, and drops the session if it has no message left.
UNWIND $sessions AS uid
MATCH (s:GraphMem {uid: uid})
CALL (s) {
  MATCH (s)-[:HAS_MESSAGE]->(m:GraphMem)
  WITH m ORDER BY m.at.epochSeconds, m.at.nanosecond, m.turn
  RETURN collect(m) AS turns
}
CALL (turns) {
  UNWIND range(0, size(turns) - 1) AS i
  WITH turns[i] AS m, turns[i + 1] AS next
  CALL (m, next) {
    MATCH (m)-[stale:NEXT]->(other:GraphMem) WHERE next IS NULL OR other <> next
    DELETE stale
  }
  WITH m, next WHERE next IS NOT NULL
  MERGE (m)-[:NEXT]->(next)
}
WITH s, turns[0] AS first, turns[-1] AS last
SET s.started_at = first.at, s.last_at = last.at, s.last_message = last.uid
WITH s, last WHERE last IS NULL
DETACH DELETE s

// name: supersede
// The message keeps its id and its place. What it said before moves to a version behind it.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.properties.uid})
CREATE (old:GraphMem:MessageVersion)
SET old = m {.owner, .text, .role, .name, .at, .recorded_at, .metadata, .blocks, .tool_calls,
             uid: row.version, kind: 'message_version', superseded_at: $now}
WITH m, old, row
CALL (m, old) {
  MATCH (m)-[link:PREVIOUS]->(older:GraphMem)
  CREATE (old)-[:PREVIOUS]->(older)
  DELETE link
}
CREATE (m)-[:PREVIOUS]->(old)
SET m += row.properties

// name: unread
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
WHERE m.owner = $owner AND m.unread
OPTIONAL MATCH (previous:GraphMem)-[:NEXT]->(m)
RETURN properties(m), properties(previous)

// name: mark_read
// A message that was forgotten or changed while the models ran is left out.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.uid})
WHERE m.unread AND m.revision = row.revision
REMOVE m.unread
RETURN m.uid

// name: sessions
MATCH (:GraphMem {uid: $owner_uid})-[:HAS_SESSION]->(s:GraphMem)
RETURN s {.uid, .name, .started_at, .last_at, message_count: COUNT { (s)-[:HAS_MESSAGE]->() }}
ORDER BY s.started_at.epochMillis, s.name

// name: session
UNWIND $uids AS uid
MATCH (s:GraphMem {uid: uid})
WHERE s.owner = $owner
RETURN s {.uid, .name, .started_at, .last_at, message_count: COUNT { (s)-[:HAS_MESSAGE]->() }}

// name: in_session
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
WITH m ORDER BY m.at.epochSeconds DESC, m.at.nanosecond DESC, m.turn DESC
LIMIT $last // if: last
RETURN properties(m)

// name: ids_in_session
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
RETURN m.uid

// name: prepare_to_forget
// Leaves a hash of each caller's key, and returns what goes with the messages.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.uid})
FOREACH (keyed IN CASE WHEN m.message_id IS NULL THEN [] ELSE [true] END |
  MERGE (f:GraphMem {uid: row.forgotten})
  SET f:Forgotten, f.kind = 'forgotten', f.owner = m.owner)
RETURN COLLECT { MATCH (m)-[:PREVIOUS*]->(old:GraphMem) RETURN old.uid } AS versions,
       head(COLLECT { MATCH (s:GraphMem)-[:HAS_MESSAGE]->(m) RETURN s.uid }) AS session
