// Metadata filters search these terms.
CREATE FULLTEXT INDEX graphmem_tags IF NOT EXISTS FOR (n:GraphMem) ON EACH [n.tags]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
// A job gives them to what is stored, and gives the chunks of items their namespaces.
MATCH (o:GraphMem) WHERE o.kind IN ['user', 'space', 'global']
MERGE (j:GraphMem {uid: 'search_keys-' + o.uid})
ON CREATE SET j:Job:GraphMemQueued, j.owner = o.owner, j.kind = 'job', j.job = 'search_keys', j.arguments = '{}',
  j.recorded_at = datetime(), j.due_at = 0;
