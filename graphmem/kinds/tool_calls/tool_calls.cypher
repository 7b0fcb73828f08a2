// The tool ledger. Calls with one project, tool and arguments share a call_key. Their times are in UTC.

// name: newest
WITH c ORDER BY c.call_key DESC, c.at DESC, c.position DESC LIMIT 1

// name: neighbours
// For each call that is neither known nor forgotten, the stored calls before and after it.
UNWIND $calls AS row
WITH row.uid AS uid, row.forgotten AS forgotten, row.key AS key, row.at AS at
OPTIONAL MATCH (known:GraphMem {uid: uid}) USING INDEX known:GraphMem(uid)
OPTIONAL MATCH (gone:GraphMem {uid: forgotten}) USING INDEX gone:GraphMem(uid)
WITH uid, key, at WHERE known IS NULL AND gone IS NULL
CALL (key, at) {
  MATCH (c:GraphMem) USING INDEX c:GraphMem(call_key, at)
  WHERE c.call_key = key AND c.at <= at
  // include: tool_calls.newest
  RETURN head(collect(c {.uid, .position})) AS previous
}
CALL (key, at) {
  MATCH (c:GraphMem) USING INDEX c:GraphMem(call_key, at)
  WHERE c.call_key = key AND c.at <= at AND c.error IS NULL
  // include: tool_calls.newest
  RETURN head(collect(c {.uid, .at, .result_hash})) AS success
}
CALL (key, at) {
  MATCH (c:GraphMem) USING INDEX c:GraphMem(call_key, at)
  WHERE c.call_key = key AND c.at > at
  WITH c ORDER BY c.call_key, c.at, c.position LIMIT 1
  RETURN head(collect(c.uid)) AS following
}
RETURN uid, previous, success, following

// name: unlink
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})-[stale:PREVIOUS]->()
DELETE stale

// name: link
UNWIND $pairs AS pair
MATCH (newer:GraphMem {uid: pair[0]})
MATCH (older:GraphMem {uid: pair[1]})
CREATE (newer)-[:PREVIOUS]->(older)

// name: lookup
MATCH (c:GraphMem) USING INDEX c:GraphMem(call_key, at)
WHERE c.call_key = $key AND c.at >= $since AND c.error IS NULL
// include: tool_calls.newest
RETURN properties(c)

// name: by_id
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid})
WHERE c.owner = $owner
RETURN CASE WHEN c.result_bytes > $most_bytes
  THEN c {.uid, .tool, .args, .error, .text, .at, .call_id, .project, .session, .result_bytes,
          .conflicts_with, .author, result_omitted: true}
  ELSE properties(c) END

// name: matching
MATCH (:GraphMem {uid: $owner_uid})-[:CALLED]->(c:GraphMem)
WHERE ($tool IS NULL OR c.tool = $tool) AND ($project IS NULL OR c.project = $project)

// name: history
// include: tool_calls.matching
  AND ($args_hash IS NULL OR c.args_hash = $args_hash) AND ($session IS NULL OR c.session = $session)
  AND c.at >= $since
WITH c ORDER BY c.at DESC, c.recorded_at DESC, c.turn DESC, c.position DESC
SKIP $skip LIMIT $limit
RETURN properties(c)

// name: conflicts
// include: tool_calls.matching
  AND c.error IS NULL
WITH c ORDER BY c.at, c.position
WITH c.call_key AS key, c.result_hash AS result, last(collect(c)) AS c
ORDER BY c.at, c.position
WITH key, collect(c) AS calls WHERE size(calls) > 1
RETURN key, [c IN calls | properties(c)] AS results ORDER BY last(calls).at

// name: stats
// include: tool_calls.matching
WITH c.tool AS tool, c.call_key AS key, count(*) AS calls, count(c.error) AS errors,
     count(DISTINCT c.result_hash) AS results, sum(c.result_bytes) AS bytes
WITH tool, sum(calls) AS calls, sum(errors) AS errors, sum(bytes) AS bytes,
     sum(CASE results WHEN 0 THEN 0 ELSE calls - errors - 1 END) AS repeats,
     count(CASE WHEN results > 1 THEN 1 END) AS conflicts
RETURN tool, {calls: calls, errors: errors, repeats: repeats, conflicts: conflicts, result_bytes: bytes} AS stats
ORDER BY tool

// name: prepare_to_forget
MATCH (c:GraphMem {uid: $uid})
FOREACH (keyed IN CASE WHEN c.call_id IS NULL THEN [] ELSE [true] END |
  MERGE (f:GraphMem {uid: $forgotten})
  SET f:Forgotten, f.kind = 'forgotten', f.owner = c.owner)
WITH c
CALL (c) {
  MATCH (newer:GraphMem)-[:PREVIOUS]->(c)-[:PREVIOUS]->(older:GraphMem)
  CREATE (newer)-[:PREVIOUS]->(older)
}
MATCH (later:GraphMem)
WHERE later.call_key = c.call_key AND later.at >= c.at AND later.conflicts_with = c.uid
REMOVE later.conflicts_with


// name: bulky
MATCH (c:GraphMem {owner: $owner, kind: 'tool_call'})
WHERE c.result_bytes >= $bytes AND c.cold_checksum IS NULL
RETURN c.uid AS uid, c.result_bytes AS bytes

// name: asked_before
// For each message with a result, the assistant's turns before it that may hold the call, nearest first.
UNWIND $uids AS uid
MATCH (reply:GraphMem {uid: uid})
RETURN uid, COLLECT {
  CALL (reply) {
    MATCH (m)-[:NEXT*1..40]->(reply) RETURN m
    UNION
    WITH reply WHERE reply.session IS NULL
    MATCH (m:GraphMem {owner: reply.owner, kind: 'message'})
    WHERE m.session IS NULL AND coalesce(m.tool_calls, m.blocks) IS NOT NULL AND m.recorded_at <= reply.recorded_at
      AND (m.thread <> reply.thread OR m.turn < reply.turn)
    RETURN m
  }
  WITH m WHERE m.role = 'assistant' AND coalesce(m.tool_calls, m.blocks) IS NOT NULL
  WITH m ORDER BY m.at.epochMillis DESC, m.recorded_at DESC, m.turn DESC LIMIT 8
  RETURN
  // include: messages.record
} AS turns

// name: expired
MATCH (c:GraphMem {owner: $owner, kind: 'tool_call'}) WHERE EXISTS { (c)-[:DERIVED_FROM]->(:Expired) }
RETURN c.uid

// name: long
MATCH (c:GraphMem {owner: $owner, kind: 'tool_call'})
WHERE c.uid > $after AND c.result IS NOT NULL AND c.text ENDS WITH '…' AND EXISTS { (c)<-[:PART_OF]-() }
WITH c ORDER BY c.uid LIMIT $limit
RETURN properties(c)

// name: remnants
MATCH (c:GraphMem {owner: $owner, kind: 'tool_call'}) WHERE NOT c:Chunk AND NOT EXISTS { (c)<-[:PART_OF]-() }
RETURN c.uid ORDER BY c.recorded_at.epochMillis DESC, c.at.epochMillis DESC SKIP $keep
