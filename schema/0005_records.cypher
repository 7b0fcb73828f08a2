// A record is found by its name, which others may share, and by its key.
CREATE INDEX graphmem_record_names IF NOT EXISTS FOR (n:GraphMem) ON (n.name_id);
CREATE INDEX graphmem_record_keys IF NOT EXISTS FOR (n:GraphMem) ON (n.key_id);
// Cypher examples are checked, and tool results indexed to their ends, by jobs in the queue.
MATCH (o:GraphMem) WHERE o.kind IN ['user', 'space', 'global']
UNWIND [['example', 'examples'], ['tool_call', 'tool_calls']] AS wanted
WITH o, wanted[1] AS job WHERE wanted[0] IN o.kinds
MERGE (j:GraphMem {uid: job + '-' + o.uid})
ON CREATE SET j:Job:GraphMemQueued, j.owner = o.owner, j.kind = 'job', j.job = job, j.arguments = '{}',
  j.recorded_at = datetime(), j.due_at = 0;
