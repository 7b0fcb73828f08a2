// Figures about the whole store.

// name: holdings
CALL () {
  MATCH (n:GraphMem) WHERE n.owner IS NOT NULL AND NOT (n:Expired AND n.cold_checksum IS NOT NULL)
  RETURN CASE WHEN n:Chunk THEN 'chunk' ELSE n.kind END AS kind, 'hot' AS tier,
         CASE WHEN n.cold_checksum IS NULL THEN 1 ELSE 0 END AS records,
         reduce(total = 0, value IN [key IN keys(n) | n[key]] | total + CASE
           WHEN value IS :: STRING OR value IS :: LIST<INTEGER> THEN size(value)
           WHEN value IS :: LIST<ANY> THEN 4 * size(value)
           ELSE 8 END) AS bytes
  UNION ALL
  MATCH (n:GraphMem) WHERE n.cold_checksum IS NOT NULL
  RETURN CASE WHEN n:Expired THEN 'message' ELSE n.kind END AS kind, 'cold' AS tier, 1 AS records,
         n.cold_bytes AS bytes
}
WITH kind, tier, sum(records) AS records, sum(bytes) AS bytes
RETURN {kind: kind, tier: tier, records: records, bytes: bytes} ORDER BY kind, tier DESC

// name: usage
MATCH (o:GraphMem)
WHERE (o.owner STARTS WITH 'user:' AND o.kind = 'user') OR (o.owner STARTS WITH 'space:' AND o.kind = 'space')
RETURN sum(coalesce(o.recalled, 0)) AS recalled, sum(coalesce(o.used, 0)) AS used
