// LangGraph's saved threads. The uid of each part starts with its thread's, so one range of the uid index
// holds a thread, and a narrower one its checkpoints in order. store.py makes the keys.

// name: lock
// Locks the thread's user, then the thread. Threads with no user do not wait for each other.
// Yields nothing if the thread is new, is not this user's yet, or is being erased.
MATCH (t:GraphMem {uid: $thread})
OPTIONAL MATCH (o:User)-[:HAS_THREAD]->(t)
SET o.kind = 'user'
WITH o, t
SET t.kind = 'thread'
WITH o, t WHERE t.owner = coalesce($owner, t.owner) AND o.erasing IS NULL

// name: lock_existing
// include: threads.lock
RETURN true

// name: in_range
MATCH (n:GraphMem) USING INDEX n:GraphMem(uid)
WHERE n.uid STARTS WITH prefix

// name: open
MERGE (t:GraphMem {uid: $thread})
ON CREATE SET t:SavedThread, t.owner = $owner, t.thread_id = $name, t.created_at = $now
SET t.kind = 'thread'
RETURN t.owner

// name: owner
MATCH (t:GraphMem {uid: $thread})
RETURN t.owner

// name: give
MATCH (t:GraphMem {uid: $thread})
MATCH (o:GraphMem {uid: $owner_uid})
CALL (t) {
  MATCH (:GraphMem)-[earlier:HAS_THREAD]->(t)
  DELETE earlier
}
CREATE (o)-[:HAS_THREAD]->(t)
WITH o, $thread AS prefix
// include: threads.in_range
SET n.owner = o.owner

// name: put_checkpoint
// include: threads.lock
MERGE (c:GraphMem {uid: $thread + $key})
ON CREATE SET c:SavedCheckpoint
FOREACH (new IN CASE WHEN c.kind IS NULL THEN [true] ELSE [] END | CREATE (t)-[:HAS_CHECKPOINT]->(c))
SET c += $checkpoint, c.kind = 'checkpoint', c.owner = t.owner
FOREACH (row IN $values |
  MERGE (v:GraphMem {uid: $thread + row.key})
  SET v:SavedValue, v += row.properties, v.kind = 'checkpoint_value', v.owner = t.owner)
FOREACH (row IN $parts |
  MERGE (p:GraphMem {uid: $thread + row.key})
  ON CREATE SET p:SavedValue, p += row.properties, p.kind = 'checkpoint_value', p.owner = t.owner)
RETURN true

// name: put_writes
// A task's ordinary writes stand as first saved. Its error, interrupt and resume have a negative index.
// include: threads.lock
FOREACH (row IN $writes |
  MERGE (w:GraphMem {uid: $thread + row.key})
  FOREACH (wanted IN CASE WHEN w.kind IS NULL OR row.properties.index < 0 THEN [true] ELSE [] END |
    SET w:SavedWrite, w += row.properties, w.kind = 'checkpoint_write', w.owner = t.owner))
RETURN true

// name: whole
// The checkpoint n of the thread t, with its values and pending writes.
{thread: t.thread_id, namespace: n.namespace, id: n.checkpoint_id, parent: n.parent_id,
 checkpoint: n {.type, .data}, metadata: {type: n.metadata_type, data: n.metadata_data},
 values: COLLECT {
   UNWIND n.values AS key
   MATCH (v:GraphMem {uid: t.uid + key})
   RETURN {channel: v.channel, parts: COLLECT {
     UNWIND v.parts AS part
     MATCH (p:GraphMem {uid: t.uid + part})
     RETURN p {.type, .data}
   } + [v {.type, .data}]}
 },
 writes: COLLECT {
   MATCH (w:GraphMem) USING INDEX w:GraphMem(uid)
   WHERE w.uid STARTS WITH t.uid + n.writes
   RETURN w {.task_path, .task_id, .index, .channel, .type, .data}
 }}

// name: get
MATCH (t:GraphMem {uid: $thread})
RETURN t.owner AS owner, head(COLLECT {
  MATCH (n:GraphMem {uid: $key}) // unless: latest
  MATCH (n:GraphMem) USING INDEX n:GraphMem(uid) WHERE n.uid STARTS WITH $key // if: latest
  WITH n ORDER BY n.uid DESC LIMIT 1 // if: latest
  RETURN
  // include: threads.whole
}) AS saved

// name: load
UNWIND $uids AS uid
MATCH (t:GraphMem)-[:HAS_CHECKPOINT]->(n:GraphMem {uid: uid})
RETURN
// include: threads.whole

// name: outline
MATCH (t:GraphMem {uid: $thread}) // if: thread
MATCH (t:GraphMem:SavedThread) // unless: thread
WHERE $owner IS NULL OR t.owner = $owner // unless: thread
WITH t.uid + $key AS prefix
// include: threads.in_range
  AND ($id IS NULL OR n.checkpoint_id = $id) AND ($before IS NULL OR n.checkpoint_id < $before)
RETURN n.uid AS uid, n.namespace AS namespace, n.checkpoint_id AS id, n.parent_id AS parent,
  {type: n.metadata_type, data: n.metadata_data} AS metadata
ORDER BY n.checkpoint_id DESC
LIMIT $limit // if: limit

// name: channels_with_values
MATCH (t:GraphMem)-[:HAS_CHECKPOINT]->(n:GraphMem {uid: $uid})
UNWIND n.values AS key
MATCH (v:GraphMem {uid: t.uid + key})
RETURN v.channel

// name: of_runs
UNWIND $runs AS run
MATCH (t:GraphMem)-[:HAS_CHECKPOINT]->(n:GraphMem {series: run}) USING INDEX SEEK n:GraphMem(series)
RETURN t.thread_id AS thread, collect(n.uid) AS uids

// name: delete_checkpoints
UNWIND $uids AS uid
MATCH (c:GraphMem {uid: uid})
CALL (c) {
  WITH $thread + c.writes AS prefix
  // include: threads.in_range
  DELETE n
}
DETACH DELETE c

// name: used_values
MATCH (:GraphMem {uid: $thread})-[:HAS_CHECKPOINT]->(c)
UNWIND c.values AS key
WITH DISTINCT key
MATCH (v:GraphMem {uid: $thread + key})
UNWIND v.parts + key AS used
RETURN DISTINCT $thread + used

// name: uids
WITH $prefix AS prefix
// include: threads.in_range
RETURN n.uid

// name: delete
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
DETACH DELETE n

// name: copy
MATCH (t:GraphMem {uid: $target})
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
CREATE (copy:$(labels(n)))
SET copy = n {.*, uid: $target + substring(n.uid, size($target)), owner: t.owner}
WITH t, copy WHERE copy.kind = 'checkpoint'
CREATE (t)-[:HAS_CHECKPOINT]->(copy)
