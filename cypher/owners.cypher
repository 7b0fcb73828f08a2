// Users and shared spaces.

// name: lock
// Every write starts here: setting a property takes the node's lock until the commit.
MERGE (o:GraphMem {uid: $uid})
ON CREATE SET o:$($label), o += $properties, o.created_at = $now, o.kinds = []
SET o.kind = $properties.kind
WITH o
MATCH (s:GraphMem {uid: 'store'})
RETURN properties(o), s {.single_valued}

// name: lock_existing
MATCH (o:GraphMem {uid: $uid})
SET o.kind = $properties.kind
WITH o
MATCH (s:GraphMem {uid: 'store'})
RETURN properties(o), s {.single_valued}

// name: update
MATCH (o:GraphMem {uid: $uid})
SET o += $properties

// name: keys
MATCH (o:GraphMem)
WHERE o.owner STARTS WITH $kind + ':' AND o.kind = $kind
RETURN o.owner ORDER BY o.owner

// name: add_projects
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $projects AS row
MERGE (p:GraphMem {uid: row.uid})
ON CREATE SET p:Project, p.kind = 'project', p.owner = o.owner, p.name = row.name
MERGE (o)-[:HAS_PROJECT]->(p)

// name: profile_due
MATCH (o:GraphMem {uid: $uid})
RETURN o.profile_due
