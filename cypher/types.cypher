// The types that the caller has declared.

// name: list
MATCH (:GraphMem {uid: $uid})-[:DECLARED]->(t:GraphMem)
RETURN t.declaration ORDER BY t.name

// name: write
MATCH (o:GraphMem {uid: $uid})
UNWIND $types AS row
MERGE (t:GraphMem {uid: row.uid})
SET t:DeclaredType, t = row
MERGE (o)-[:DECLARED]->(t)

// name: in_use
MATCH (e:GraphMem) WHERE e.key_id IS NOT NULL AND e.type = $name
RETURN true LIMIT 1
