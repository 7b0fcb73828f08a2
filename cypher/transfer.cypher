// Export and restore. A restored node is marked `restoring` until its relationships are drawn.

// name: ids
MATCH (n:GraphMem)
WHERE n.owner = $owner AND n.kind IS NOT NULL AND n.uid <> $owner_uid
RETURN n.uid ORDER BY n.kind, n.uid

// name: nodes
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
RETURN labels(n) AS labels, properties(n) AS properties,
  [(n)-[link]->(to:GraphMem) | {type: type(link), to: to.uid, properties: properties(link)}] AS links

// name: add_nodes
UNWIND $nodes AS row
OPTIONAL MATCH (known:GraphMem {uid: row.properties.uid})
WITH row WHERE known IS NULL
CREATE (n:GraphMem)
SET n:$(row.labels), n = row.properties, n.restoring = true
WITH n, row
CALL (n, row) {
  WITH * WHERE row.embedding IS NOT NULL
  CALL db.create.setNodeVectorProperty(n, 'embedding', row.embedding)
}
RETURN n.uid

// name: add_links
// A link between owners, such as a friendship, is drawn as soon as both ends are there.
UNWIND $links AS link
MATCH (from:GraphMem {uid: link[0]})
MATCH (to:GraphMem {uid: link[2]})
WHERE (from.restoring OR to.restoring OR from.owner <> to.owner)
WITH from, to, link, [(from)-[known]->(to) | [type(known), properties(known)]] AS drawn
WHERE NOT [link[1], link[3]] IN drawn
WITH collect([from, to, link]) AS missing
UNWIND missing AS row
WITH row[0] AS from, row[1] AS to, row[2] AS link
CREATE (from)-[new:$(link[1])]->(to)
SET new = link[3]

// name: is_mixed
RETURN EXISTS { MATCH (n:GraphMem) WHERE n.owner = $owner AND n.kind IS NOT NULL AND n.restoring }
   AND EXISTS {
     MATCH (n:GraphMem)
     WHERE n.owner = $owner AND n.kind IS NOT NULL AND n.restoring IS NULL AND n.uid <> $owner_uid
   }

// name: superseded
// Restored chunks of a record that has changed or expired since the export.
MATCH (c:GraphMem)
WHERE c.owner = $owner AND c.kind IS NOT NULL AND c.restoring AND c:Chunk AND c.kind <> 'fact'
  AND NOT EXISTS { (c)-[:PART_OF]->(record) WHERE record.restoring }
RETURN c.uid

// name: aliases
// What was restored under a name that has been merged since belongs to the merged entity.
MATCH (alias:GraphMem {owner: $owner, kind: 'alias'})-[:ALIAS_OF]->(kept)
WHERE EXISTS { (alias)<-[:MENTIONS|NAMES]-() }
RETURN alias.uid AS alias, kept.uid AS kept

// name: unmark
MATCH (n:GraphMem)
WHERE n.owner = $owner AND n.kind IS NOT NULL AND n.restoring
WITH n LIMIT 20000
REMOVE n.restoring
RETURN count(n)
