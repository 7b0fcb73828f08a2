// Tasks. One with no project hangs from its user.

// name: find
UNWIND $uids AS uid // if: by_id
MATCH (t:GraphMem {uid: uid}) // if: by_id
MATCH (t:GraphMem {owner: $owner, kind: 'task'}) // unless: by_id
WHERE t:Task AND t.owner = $owner
RETURN t {.*, parent: head([(p)-[:HAS_SUBTASK]->(t) | p.uid]),
          depends_on: COLLECT { MATCH (t)-[:DEPENDS_ON]->(d) RETURN d.uid ORDER BY d.at, d.uid }}
ORDER BY t.at, t.uid
