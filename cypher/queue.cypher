// The work queue. A message is its own entry, so forgetting or erasing it takes the work too.
// due_at is in microseconds: the end of a lease, of a backoff, or never if the work is parked.

// name: add_job
MERGE (j:GraphMem {uid: $job.uid})
SET j:Job:GraphMemQueued, j = $job

// name: claim
MERGE (q:GraphMem {uid: 'queue'})
SET q:Queue, q.kind = 'queue'
WITH q
MATCH (n:GraphMemQueued)
WHERE n.due_at <= $now // unless: impatient
WHERE n.due_at < $never AND (n.lease IS NULL OR n.due_at <= $now OR $steal) // if: impatient
  AND coalesce(n.needs_llm, false) IN $lanes
WITH n ORDER BY n.due_at LIMIT $limit
// Its work may have been finished since it was read. Taking its lock settles that.
SET n.kind = n.kind
WITH n WHERE n:GraphMemQueued
SET n.due_at = $until, n.lease = $lease
RETURN n.uid AS id, n.owner AS owner, coalesce(n.job, 'read') AS task, coalesce(n.arguments, '{}') AS arguments,
  coalesce(n.length, 0) AS size, coalesce(n.attempts, 0) AS attempts

// name: anything_due
RETURN EXISTS { MATCH (n:GraphMemQueued) WHERE n.due_at <= $now AND coalesce(n.needs_llm, false) IN $lanes }

// name: update
// Renews, releases or parks what is still held under this lease.
UNWIND $entries AS entry
MATCH (n:GraphMem {uid: entry.uid})
SET n.kind = n.kind
WITH n, entry WHERE n:GraphMemQueued AND n.lease = $lease
SET n += entry

// name: finish_job
MATCH (j:GraphMem {uid: $uid})
SET j.kind = j.kind
WITH j WHERE j.lease = $lease
DETACH DELETE j

// name: unpark
MATCH (n:GraphMemQueued) WHERE n.due_at >= $never
SET n.kind = n.kind
WITH n WHERE n:GraphMemQueued
SET n.due_at = $now, n.attempts = $attempts
RETURN count(n)

// name: state
CALL () {
  MATCH (n:GraphMemQueued) WHERE n.due_at < $never
  RETURN count(n) AS queued, min(n.recorded_at) AS oldest_queued_at
}
RETURN queued, oldest_queued_at, COUNT { MATCH (n:GraphMemQueued) WHERE n.due_at >= $never } AS parked,
       COLLECT {
         MATCH (n:GraphMemQueued) WHERE n.due_at >= $never
         RETURN {id: n.uid, owner: n.owner, task: coalesce(n.job, 'read'), attempts: n.attempts, error: n.error}
         ORDER BY n.recorded_at LIMIT 100
       } AS failures

// name: leases
// What other workers hold. It changes whenever one of them shows a sign of life.
MATCH (n:GraphMemQueued) WHERE n.due_at < $never AND n.lease IS NOT NULL
RETURN count(n) AS count, max(n.due_at) AS latest

// name: pending_messages
MATCH (m:GraphMemQueued {owner: $owner})
WHERE m:Message AND m.due_at < $never
WITH m ORDER BY m.recorded_at DESC, m.turn DESC LIMIT $limit
RETURN properties(m)

// name: has_job
RETURN EXISTS { MATCH (j:GraphMemQueued) WHERE j.job IN $jobs AND j.due_at < $never }
