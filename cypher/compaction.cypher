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
RETURN elementId(n), labels(n), properties(n)

// name: links
MATCH (from)-[link]->(to)
RETURN elementId(from), elementId(to), type(link), properties(link)

// name: create_nodes
UNWIND $nodes AS row
CREATE (n)
SET n:$(row.labels), n = row.properties
WITH n, row
CALL (n, row) {
  WITH * WHERE row.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(n, 'embedding', row.embedding)
}
RETURN row.id, elementId(n)

// name: create_links
UNWIND $links AS row
MATCH (from) WHERE elementId(from) = row[0]
MATCH (to) WHERE elementId(to) = row[1]
CREATE (from)-[link:$(row[2])]->(to)
SET link = row[3]

// name: size
RETURN COUNT { MATCH (n) }, COUNT { MATCH ()-[link]->() }

// name: await_indexes
CALL db.awaitIndexes(86400)
