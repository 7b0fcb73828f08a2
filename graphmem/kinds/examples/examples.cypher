// Question-to-Cypher episodes. Only a question with good feedback has chunks.

// name: add
MATCH (o:GraphMem {uid: $owner_uid})
MERGE (c:GraphMem {uid: $query.uid})
ON CREATE SET c:CypherQuery, c += $query
MERGE (q:GraphMem {uid: $question.uid})
ON CREATE SET q:Question, q += $question
MERGE (o)-[:ASKED]->(q)
MERGE (q)-[:HAS_CYPHER]->(c)

// name: find
UNWIND $uids AS uid // if: by_id
MATCH (q:GraphMem {uid: uid}) // if: by_id
MATCH (q:GraphMem {owner: $owner, kind: 'example'}) // unless: by_id
MATCH (q)-[:HAS_CYPHER]->(c:GraphMem)
WHERE q.owner = $owner
RETURN q {.uid, .namespace, .good, .at, .problem, .corrected_by, question: q.text, cypher: c.text} ORDER BY q.at, q.uid

// name: distinct_queries
// Of the questions, which are given nearest first, the first for each query.
UNWIND range(0, size($uids) - 1) AS rank
MATCH (q:GraphMem {uid: $uids[rank]})-[:HAS_CYPHER]->(c:GraphMem)
WHERE q.good
WITH rank, q, c ORDER BY rank
WITH c.key AS key, min(rank) AS rank,
     head(collect(q {.uid, .namespace, .good, .at, .problem, .corrected_by, question: q.text, cypher: c.text})) AS example
RETURN example ORDER BY rank LIMIT $k

// name: unchecked
MATCH (q:GraphMem {owner: $owner, kind: 'example'})-[:HAS_CYPHER]->(c:GraphMem)
WHERE q.problem IS NULL AND ($uids IS NULL OR q.uid IN $uids)
RETURN q.uid AS uid, c.text AS cypher

// name: lone_query
MATCH (:GraphMem {uid: $uid})-[:HAS_CYPHER]->(c:GraphMem)
WHERE COUNT { (c)<-[:HAS_CYPHER]-() } = 1
RETURN c.uid

// name: holds_memories
// This and the rest run on the caller's own database.
MATCH (n:GraphMem)
RETURN true LIMIT 1

// name: links_to_memories
MATCH (n:!GraphMem) WHERE EXISTS { (n)--(:GraphMem) }
RETURN true LIMIT 1

// name: functions
SHOW FUNCTIONS YIELD name
RETURN toLower(name)

// name: properties
CALL () {
  MATCH (n:!GraphMem)
  RETURN DISTINCT reduce(text = '', label IN labels(n) | text + ':`' + label + '`') AS type, keys(n) AS names
  UNION ALL
  MATCH (:!GraphMem)-[r]->(:!GraphMem) WHERE keys(r) <> []
  RETURN DISTINCT ':`' + type(r) + '`' AS type, keys(r) AS names
}
UNWIND CASE names WHEN [] THEN [null] ELSE names END AS name
WITH DISTINCT type, name ORDER BY name
RETURN type, collect(name) AS names ORDER BY type

// name: patterns
MATCH (a:!GraphMem)-[r]->(b:!GraphMem)
WITH DISTINCT labels(a) AS starts, type(r) AS type, labels(b) AS ends
UNWIND starts AS start
UNWIND ends AS end
RETURN DISTINCT '(:' + start + ')-[:' + type + ']->(:' + end + ')' AS pattern ORDER BY pattern
