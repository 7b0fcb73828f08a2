// Users and shared spaces.

// name: take_lock
// Every write starts here: setting a property takes the node's lock until the commit.
// `life` tells this owner from one of the same name that was erased.
MERGE (o:GraphMem {uid: $uid}) // unless: existing
ON CREATE SET o:$($label), o += $properties, o.created_at = $now, o.kinds = [], o.life = randomUUID() // unless: existing
MATCH (o:GraphMem {uid: $uid}) // if: existing
SET o.kind = $properties.kind

// name: lock
// `writes` holds a token of each recent transaction, by which a retry knows that it was committed.
// include: owners.take_lock
SET o.writes = coalesce(o.writes, [])[-31..] + $token
WITH o
MATCH (s:GraphMem {uid: 'store'})
RETURN properties(o) AS state, s {.single_valued, .embedder_id} AS store

// name: keys
MATCH (o:GraphMem)
WHERE o.owner STARTS WITH $kind + ':' AND o.kind = $kind
RETURN o.owner ORDER BY o.owner

// name: existing
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})
RETURN uid

// name: add_projects
MATCH (o:GraphMem {uid: $owner_uid})
// include: owners.merge_projects

// name: merge_projects
FOREACH (row IN $projects |
  MERGE (p:GraphMem {uid: row.uid})
  ON CREATE SET p:Project, p.kind = 'project', p.owner = o.owner, p.name = row.name
  MERGE (o)-[:HAS_PROJECT]->(p))

// name: profile_due
MATCH (o:GraphMem {uid: $uid})
RETURN o.profile_due
