// A shortest path between two entities: along facts if there is one, else through mentions too.
// $user: the user's id
// $from: an entity's name or alias
// $to: another's
UNWIND [$from, $to] AS name
WITH collect(head(COLLECT {
  MATCH (entity:GraphMem {owner: 'user:' + $user, kind: 'entity'})
  WHERE toLower(entity.name) = toLower(name)
     OR EXISTS { (entity)<-[:ALIAS_OF]-(alias) WHERE toLower(alias.name) = toLower(name) }
  RETURN entity
})) AS ends
WITH ends[0] AS start, ends[1] AS goal
WHERE start <> goal
OPTIONAL MATCH by_facts = shortestPath((start)-[:SUBJECT|OBJECT*..12]-(goal))
OPTIONAL MATCH by_mentions = shortestPath((start)-[:SUBJECT|OBJECT|MENTIONS*..12]-(goal))
WITH nodes(coalesce(by_facts, by_mentions)) AS stops
UNWIND range(1, coalesce(size(stops), 0) - 1, 2) AS place
RETURN (place + 1) / 2 AS step, stops[place - 1].name AS from, stops[place + 1].name AS to,
       stops[place].kind AS kind, stops[place].text AS through, stops[place].valid_to AS valid_to
ORDER BY step;
