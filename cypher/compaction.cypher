// Copying a whole local database, with whatever else its owner has put there.

// name: schema
CYPHER 25 // if: current
SHOW CONSTRAINTS YIELD createStatement
RETURN createStatement

// name: indexes
CYPHER 25 // if: current
SHOW INDEXES YIELD type, owningConstraint, createStatement
WHERE type <> 'LOOKUP' AND owningConstraint IS NULL
RETURN createStatement

// name: nodes
MATCH (n)
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties

// name: links
MATCH (from)-[link]->(to)
RETURN elementId(from) AS start, elementId(to) AS end, type(link) AS type, properties(link) AS properties

// name: create_nodes
UNWIND $nodes AS row
CREATE (n)
SET n:$(row.labels), n = row.properties
WITH n, row
CALL (n, row) {
  WITH * WHERE row.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(n, 'embedding', row.embedding)
}
RETURN row.id AS old, elementId(n) AS new

// name: create_links
UNWIND $links AS row
MATCH (from) WHERE elementId(from) = row.start
MATCH (to) WHERE elementId(to) = row.end
CREATE (from)-[link:$(row.type)]->(to)
SET link = row.properties

// name: size
RETURN COUNT { MATCH (n) } AS nodes, COUNT { MATCH ()-[link]->() } AS links

// name: await_indexes
CALL db.awaitIndexes(86400)
