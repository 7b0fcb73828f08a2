// The store's own node, and its indexes.

// name: server_version
CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel'
RETURN versions[0]

// name: schema_version
MATCH (s:GraphMem {uid: 'store'})
RETURN s.schema_version

// name: record_schema_version
MERGE (s:GraphMem {uid: 'store'})
SET s:Store, s.kind = 'store'
SET s.schema_version = CASE WHEN s.schema_version > $version THEN s.schema_version ELSE $version END

// name: index_names
SHOW INDEXES YIELD name WHERE name STARTS WITH 'graphmem_'
RETURN name

// name: index_states
SHOW INDEXES YIELD name, state WHERE name STARTS WITH 'graphmem_'
RETURN name, state

// name: await_indexes
UNWIND $names AS name
CALL db.awaitIndex(name, 3600)

// name: settings
MATCH (s:GraphMem {uid: 'store'})
SET s.kind = 'store' // if: locked
RETURN properties(s)

// name: update
MATCH (s:GraphMem {uid: 'store'})
SET s += $settings

// name: retention
MATCH (r:GraphMem {uid: 'retention'})
RETURN r.settings

// name: set_retention
MERGE (r:GraphMem {uid: 'retention'})
SET r:Retention, r.kind = 'retention', r.settings = $settings

// name: vector_dimensions
SHOW VECTOR INDEXES YIELD name, options WHERE name STARTS WITH 'graphmem_'
RETURN options.indexConfig['vector.dimensions']

// name: create_filtered_vector_index
CYPHER 25
CREATE VECTOR INDEX graphmem_vectors IF NOT EXISTS FOR (c:GraphMemChunk) ON c.embedding
WITH [c.owner_hash, c.kind, c.project_hash, c.session_hash, c.at, c.recorded_at]
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.quantization.type`: 'scalar'}}

// name: create_plain_vector_index
CREATE VECTOR INDEX graphmem_plain_vectors IF NOT EXISTS FOR (c:GraphMemChunk) ON c.embedding
OPTIONS {indexConfig: {`vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine'}}

// name: drop_filtered_vector_index
DROP INDEX graphmem_vectors IF EXISTS

// name: drop_plain_vector_index
DROP INDEX graphmem_plain_vectors IF EXISTS
