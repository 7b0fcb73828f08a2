// Version chains: (holder)-[head]->(newest)-[:PREVIOUS]->(older).

// name: create
UNWIND $versions AS properties
MERGE (v:GraphMem {uid: properties.uid})
ON CREATE SET v:$($label), v += properties, v.series = $series

// name: relink
MATCH (holder:GraphMem {uid: $holder})
CALL () {
  MATCH (v:GraphMem {series: $series})
  WITH v ORDER BY v.valid_from, v.position
  RETURN collect(v) AS chain
}
CALL (chain) {
  UNWIND range(0, size(chain) - 1) AS i
  WITH chain[i] AS v, CASE i WHEN 0 THEN null ELSE chain[i - 1] END AS older, chain[i + 1].valid_from AS until
  FOREACH (changed IN CASE WHEN coalesce(v.valid_to, 0) <> coalesce(until, 0) THEN [true] ELSE [] END |
    SET v.valid_to = until)
  WITH v, older
  CALL (v, older) {
    MATCH (v)-[stale:PREVIOUS]->(other:GraphMem) WHERE older IS NULL OR other <> older
    DELETE stale
  }
  WITH v, older WHERE older IS NOT NULL AND NOT EXISTS { (v)-[:PREVIOUS]->(older) }
  CREATE (v)-[:PREVIOUS]->(older)
}
CALL (holder, chain) {
  UNWIND chain AS v
  MATCH (v)<-[stale]-(holder) WHERE type(stale) = $head
  DELETE stale
}
WITH holder, chain[-1] AS newest WHERE newest IS NOT NULL
CREATE (holder)-[:$($head)]->(newest)

// name: append
MATCH (holder:GraphMem {uid: $holder})
CREATE (holder)-[:$($head)]->(v:GraphMem:$($label))
SET v = $version
WITH holder, v
MATCH (older:GraphMem {uid: $older})
SET older.valid_to = v.valid_from
CREATE (v)-[:PREVIOUS]->(older)
WITH holder, older
MATCH (older)<-[stale]-(holder) WHERE type(stale) = $head
DELETE stale

// name: last_position
MATCH (v:GraphMem {series: $series})
RETURN max(v.position)

// name: at
MATCH (v:GraphMem {series: $series})
WHERE v.valid_from <= $as_of // if: as_of
WITH v ORDER BY v.valid_from DESC, v.position DESC LIMIT 1
RETURN properties(v)

// name: history
MATCH (v:GraphMem {series: $series})
WHERE $since IS NULL OR v.valid_to IS NULL OR v.valid_to >= $since
RETURN properties(v) ORDER BY v.valid_from, v.position
