// Prompts. Each has two version chains, which share one count of versions.

// name: details
UNWIND $series AS series
CALL (series) {
  MATCH (d:GraphMem {series: series})
  RETURN d
  ORDER BY d.version DESC LIMIT 1 // if: newest
}
RETURN d {.*, feedback: COLLECT { MATCH (d)-[:LEARNED_FROM]->(f) RETURN f.uid ORDER BY f.at, f.uid }}
ORDER BY d.version

// name: feedback
// Of every owner. A version's feedback is about both of its parts.
UNWIND $series AS series
MATCH (:GraphMem {series: series})<-[:ABOUT]-(f:GraphMem)
WHERE $version IS NULL OR f.version = $version
WITH DISTINCT f
RETURN properties(f) ORDER BY f.at, f.uid

// name: about
MATCH (f:GraphMem {uid: $uid})
UNWIND $series AS series
CALL (f, series) {
  MATCH (d:GraphMem {series: series}) WHERE d.version <= f.version
  WITH d ORDER BY d.version DESC LIMIT 1
  CREATE (f)-[:ABOUT]->(d)
}
