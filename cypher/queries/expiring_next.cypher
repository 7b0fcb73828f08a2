// The 25 messages whose TTL runs out first, under the default policy.
// $user: the user's id
// $long_term_days (optional): the policy's TTL for long_term, 180 in Policy.bounded(); null is none
// If your policy differs, change the numbers of days below.
WITH {session: 1, task: 30, long_term: toFloat($long_term_days)} AS days, 3 AS days_after_task
MATCH (message:GraphMem {owner: 'user:' + $user, kind: 'message'})
WHERE message:Message AND message.retention <> 'pinned'
WITH message, days, days_after_task, coalesce(message.uses, 0) AS uses
WITH *, CASE WHEN uses >= 5 AND message.ttl_seconds IS NULL THEN 'long_term' ELSE message.retention END AS retention,
     CASE WHEN uses >= 5 AND message.last_used_at > message.recorded_at THEN message.last_used_at
          ELSE message.recorded_at END AS start,
     16 ^ (message.importance - 0.5) * (1 + 0.25 * log(1 + uses) / log(2))
       * CASE WHEN EXISTS { (message)<-[:DERIVED_FROM]-(:Decision) } THEN 4 ELSE 1 END AS factor
WITH *, head([(message)-[:FOR_TASK]->(task) WHERE retention = 'task' AND message.ttl_seconds IS NULL
              | task.completed_at]) AS completed
UNWIND [
  start.epochSeconds + coalesce(message.ttl_seconds, days[retention] * 86400) * factor,
  CASE WHEN completed < start THEN start ELSE completed END.epochSeconds + days_after_task * 86400 * factor
] AS seconds
WITH message, retention, uses, min(seconds) AS seconds
WHERE seconds IS NOT NULL
RETURN datetime({epochSeconds: toInteger(seconds)}) AS expires_at, retention, uses, message.text AS message
ORDER BY expires_at, message LIMIT 25;
