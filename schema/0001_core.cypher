// The host application may have its own User or Chunk nodes, so only labels of ours are indexed.
CREATE CONSTRAINT graphmem_uid IF NOT EXISTS FOR (n:GraphMem) REQUIRE n.uid IS UNIQUE;
CREATE INDEX graphmem_owner_kind IF NOT EXISTS FOR (n:GraphMem) ON (n.owner, n.kind);
// A series is one timeline's claims and facts, or one version chain.
CREATE INDEX graphmem_series IF NOT EXISTS FOR (n:GraphMem) ON (n.series);
CREATE FULLTEXT INDEX graphmem_terms IF NOT EXISTS FOR (c:GraphMemChunk)
  ON EACH [c.terms, c.owner_hash, c.kind, c.project_hash, c.session_hash]
  OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
