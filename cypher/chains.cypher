// Chains of facts. Times are microseconds since 1970.

// name: anchors
// Unlike entities.resolve, it gives every record that shares a name.
UNWIND $uids AS uid
CALL (uid) {
  MATCH (n:GraphMem {uid: uid}) WHERE n:Entity OR n:Alias RETURN n
  UNION ALL
  MATCH (n:GraphMem {name_id: uid}) RETURN n LIMIT 4
  UNION ALL
  MATCH (n:GraphMem {key_id: uid}) RETURN n LIMIT 4
}
WITH uid, coalesce(head([(n)-[:ALIAS_OF]->(kept) | kept]), n) AS e WHERE e.owner IN $owners
RETURN uid, e.owner AS owner,
// include: entities.record
AS entity

// name: edges
// Of a hub's facts, those that lead near another entity of the question come first.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[leaving:SUBJECT|OBJECT]-(f:GraphMem)
WHERE NOT f.negated AND ($project IS NULL OR f.project = $project OR f.personal OR f.owner <> $own)
  AND coalesce(f.valid_from.epochSeconds * 1000000 + f.valid_from.microsecond < $until, true)
  AND coalesce($since < f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond, true)
WITH uid, f, type(leaving) = 'SUBJECT' AS forward,
     head([(f)-[other:SUBJECT|OBJECT]->(e) WHERE other <> leaving | e]) AS e
ORDER BY coalesce(e.uid IN $near, false) DESC, f.valid_from.epochMillis DESC, f.uid
WITH uid, f.predicate AS predicate, forward, collect([f, e])[..$most] AS found
RETURN uid, [pair IN found | {predicate: predicate, forward: forward, fact: pair[0].uid, to: pair[1].uid,
  type: pair[1].type, is_typed: pair[0].value IS NOT NULL, searched: any(f IN [pair[0]] WHERE EXISTS { (f)<-[:PART_OF]-() })}] AS edges
