// Statements are found in the messages that each user already has, by a job in the queue.
MATCH (u:GraphMem:User)
WHERE 'message' IN u.kinds
MERGE (j:GraphMem {uid: 'statements-' + u.uid})
ON CREATE SET j:Job:GraphMemQueued, j.owner = u.owner, j.kind = 'job', j.job = 'statements', j.arguments = '{}',
  j.recorded_at = datetime(), j.due_at = 0;
