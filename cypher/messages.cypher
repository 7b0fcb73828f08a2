// Messages and sessions.

// name: append
// All of storing new messages is one statement, so that a background add is one round trip.
// Each group is one session's messages in time order, or the notes. Known messages are only returned.
// include: owners.take_lock
WITH o, o.erasing IS NULL AND o.life = coalesce($life, o.life) AS alive
CALL (o, alive) {
  UNWIND CASE WHEN alive THEN $groups ELSE [] END AS batch
  UNWIND batch.rows AS row
  OPTIONAL MATCH (old:GraphMem {uid: row.properties.uid})
  OPTIONAL MATCH (forgotten:GraphMem {uid: row.forgotten})
  WITH row, old, forgotten WHERE old IS NOT NULL OR forgotten IS NOT NULL
  RETURN collect(row.properties.uid) AS known, collect(properties(old)) AS olds
}
CALL (o, alive, known) {
  UNWIND CASE WHEN alive THEN $groups ELSE [] END AS batch
  WITH batch, [row IN batch.rows WHERE NOT row.properties.uid IN known] AS rows
  WHERE size(rows) > 0
  CALL (rows, o) {
    UNWIND rows AS row
    CREATE (m:GraphMem:Message:GraphMemQueued)
    SET m = row.properties
    FOREACH (chunk IN row.chunks |
      CREATE (c:GraphMem:Chunk:GraphMemChunk)-[:PART_OF]->(m)
      SET c = chunk)
    WITH m // if: task
    CALL (m) { MATCH (t:GraphMem {uid: m.task}) CREATE (m)-[:FOR_TASK]->(t) } // if: task
    RETURN collect(m) AS turns
  }
  FOREACH (m IN CASE WHEN batch.session IS NULL THEN turns ELSE [] END |
    CREATE (o)-[:HAS_NOTE]->(m)
    FOREACH (spoken IN CASE m.role WHEN 'user' THEN [m] ELSE [] END | SET m.follows = o.last_note SET o.last_note = m.uid))
  WITH batch, turns
  CALL (o, batch, turns) {
    WITH * WHERE batch.session IS NOT NULL
    MERGE (s:GraphMem {uid: batch.session.uid})
    ON CREATE SET s:Session, s += batch.session, s.turns = 0
    FOREACH (new IN CASE s.turns WHEN 0 THEN [true] ELSE [] END | CREATE (o)-[:HAS_SESSION]->(s))
    WITH s, turns, s.turns AS before, s.last_message AS last_uid, turns[0] AS first, turns[-1] AS newest
    OPTIONAL MATCH (last:GraphMem {uid: last_uid})
    WITH *, coalesce([first.at.epochSeconds, first.at.nanosecond] < [last.at.epochSeconds, last.at.nanosecond], false) AS back_dated
    FOREACH (i IN range(0, size(turns) - 1) | FOREACH (m IN [turns[i]] |
      SET m.turn = before + i
      CREATE (s)-[:HAS_MESSAGE]->(m)
      FOREACH (previous IN CASE WHEN i > 0 THEN [turns[i - 1]] WHEN last IS NULL THEN [] ELSE [last] END |
        CREATE (previous)-[:NEXT]->(m))))
    SET s.turns = before + size(turns), s.started_at = coalesce(s.started_at, first.at),
        s.last_at = newest.at, s.last_message = newest.uid
    WITH s.uid AS uid WHERE back_dated
    // include: messages.put_in_order
  }
  RETURN sum(size(turns)) AS created
}
CALL (o, created) {
  WITH * WHERE created > 0
  SET o.messages_added = coalesce(o.messages_added, 0) + created
  FOREACH (first IN CASE WHEN 'message' IN o.kinds THEN [] ELSE [true] END | SET o.kinds = o.kinds + 'message')
  // include: owners.merge_projects // if: projects
}
RETURN o.life AS life, o.erasing AS erasing, olds, known, created, coalesce(o.messages_added, 0) AS ever_added

// name: relink
UNWIND $sessions AS uid
// include: messages.put_in_order

// name: put_in_order
// Puts a session's chain in time order again, and drops the session if nothing is left of it.
MATCH (session:GraphMem {uid: uid})
WITH session, COLLECT {
  MATCH (session)-[:HAS_MESSAGE]->(m:GraphMem)
  RETURN m ORDER BY m.at.epochSeconds, m.at.nanosecond, m.turn
} AS chain
CALL (chain) {
  UNWIND range(0, size(chain) - 1) AS i
  WITH chain[i] AS m, chain[i + 1] AS next
  CALL (m, next) {
    MATCH (m)-[stale:NEXT]->(other:GraphMem) WHERE next IS NULL OR other <> next
    DELETE stale
  }
  WITH m, next WHERE next IS NOT NULL
  MERGE (m)-[:NEXT]->(next)
}
SET session.started_at = coalesce(chain[0].at, session.started_at),
    session.last_at = coalesce(chain[-1].at, session.last_at), session.last_message = chain[-1].uid,
    session.turns = reduce(n = session.turns, m IN chain | CASE WHEN m.turn < n THEN n ELSE m.turn + 1 END)
WITH session, chain WHERE chain = [] AND NOT EXISTS { (session)-[:HAS_SUMMARY]->() }
DETACH DELETE session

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
SET m += row.properties, m:GraphMemQueued

// name: record
// The driver takes far longer over a datetime than over its text.
m {.*, at: toString(m.at), recorded_at: toString(m.recorded_at), last_used_at: null}

// name: unread
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
WHERE m.owner = $owner AND m:Message AND (m:GraphMemQueued OR $again)
WITH m ORDER BY m.at.epochSeconds, m.at.nanosecond, m.recorded_at, m.turn
RETURN
// include: messages.record
AS node, head([(p)-[:NEXT]->(m) | p {.uid, .text, .role, .name, .session, at: toString(p.at)}]) AS previous,
  head(COLLECT {
    CALL (m) {
      MATCH path = (p {role: 'user'})-[:NEXT*1..8]->(m {role: 'user'}) RETURN p ORDER BY length(path) LIMIT 1
      UNION ALL
      MATCH (p:GraphMem {uid: m.follows}) WHERE p:Message RETURN p
    }
    RETURN p {.uid, .text, .name, .traits, at: toString(p.at)}
  }) AS earlier

// name: rereadable
MATCH (m:GraphMem {owner: $owner, kind: 'message'})
WHERE m:Message AND m.role IN ['user', 'assistant'] AND m.tier IS NULL
RETURN m.uid AS uid, m.length AS length ORDER BY m.at.epochSeconds, m.at.nanosecond, m.recorded_at, m.turn

// name: mark_read
// A message that was forgotten or changed while the models ran is left out.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.uid})
WHERE (m:GraphMemQueued OR row.again) AND m.revision = row.revision AND m.digest = row.digest
REMOVE m:GraphMemQueued, m.due_at, m.lease, m.attempts, m.error
SET m.traits = row.traits
// The reply to a request to forget something usually repeats it.
FOREACH (request IN [(p)-[:NEXT]->(m {role: 'assistant'}) WHERE p.withheld_by = p.uid | p.uid] | SET m.withheld_by = request)
RETURN m.uid

// name: sessions
MATCH (:GraphMem {uid: $owner_uid})-[:HAS_SESSION]->(s:GraphMem)
WITH s ORDER BY s.started_at.epochMillis, s.name // unless: newest_first
WITH s ORDER BY s.last_at.epochMillis DESC, s.name // if: newest_first
SKIP $skip LIMIT $limit
RETURN s {.uid, .name, .started_at, .last_at, message_count: COUNT { (s)-[:HAS_MESSAGE]->() }}

// name: notes
MATCH (:GraphMem {uid: $owner_uid})-[:HAS_NOTE]->(m:GraphMem)
WITH m ORDER BY m.at.epochMillis DESC, m.recorded_at DESC, m.turn DESC SKIP $skip LIMIT $limit
RETURN
// include: messages.record

// name: pin
// What it was kept as before waits beside it.
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid}) WHERE m:Message AND m.owner = $owner AND (m.retention = 'pinned') <> $pinned
WITH m, m.retention AS retention, m.ttl_seconds AS ttl, m.retention_before AS before, m.ttl_before AS ttl_before
SET m += CASE WHEN $pinned THEN {retention: 'pinned', ttl_seconds: null, retention_before: retention, ttl_before: ttl, wording: null}
  ELSE {retention: coalesce(before, 'long_term'), ttl_seconds: ttl_before, retention_before: null, ttl_before: null} END

// name: session
UNWIND $uids AS uid
MATCH (s:GraphMem {uid: uid})
WHERE s.owner = $owner
RETURN s {.uid, .name, .started_at, .last_at, message_count: COUNT { (s)-[:HAS_MESSAGE]->() }}

// name: in_session
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
WITH m ORDER BY m.at.epochSeconds DESC, m.at.nanosecond DESC, m.turn DESC
LIMIT $last // if: last
RETURN
// include: messages.record

// name: page
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
WITH m ORDER BY m.at.epochSeconds, m.at.nanosecond, m.turn SKIP $skip LIMIT $limit
RETURN
// include: messages.record

// name: around
UNWIND $uids AS uid
MATCH path = (:GraphMem {uid: uid, owner: $owner})-[:NEXT*0..10]-(m:Message)
WHERE length(path) <= $turns AND m.withheld_by IS NULL
WITH DISTINCT m ORDER BY m.at.epochSeconds, m.at.nanosecond, m.turn
RETURN
// include: messages.record

// name: ids_in_session
MATCH (:GraphMem {uid: $session})-[:HAS_MESSAGE]->(m:GraphMem)
RETURN m.uid

// name: with_repeats
// Repeats that were merged are one memory, and are forgotten as one.
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
OPTIONAL MATCH (m)-[:MERGED_INTO]->(kept:GraphMem)
WITH coalesce(kept, m) AS kept
UNWIND [kept] + [(kept)<-[:MERGED_INTO]-(repeat) | repeat] AS m
RETURN DISTINCT m.uid

// name: prepare_to_forget
// Leaves a hash of each caller's key, and returns what goes with the messages.
UNWIND $messages AS row
MATCH (m:GraphMem {uid: row.uid})
FOREACH (keyed IN CASE WHEN m.message_id IS NULL AND m.keyed IS NULL THEN [] ELSE [true] END |
  MERGE (f:GraphMem {uid: row.forgotten})
  SET f:Forgotten, f.kind = 'forgotten', f.owner = m.owner)
RETURN COLLECT { MATCH (m)-[:PREVIOUS*]->(old:GraphMem) RETURN old.uid } AS versions,
       m.session AS session
