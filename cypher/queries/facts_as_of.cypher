// The facts that held at a time.
// $user: the user's id
// $as_of (optional): an ISO date or time; null is now
WITH datetime(coalesce(toString($as_of), toString(datetime()))) AS moment
// Neo4j orders equal instants by their zone, so times are compared as numbers.
WITH moment.epochSeconds * 1000000 + moment.microsecond AS moment
MATCH (f:GraphMem {owner: 'user:' + $user, kind: 'fact'})
WHERE f:Fact
  AND coalesce(f.valid_from.epochSeconds * 1000000 + f.valid_from.microsecond <= moment, true)
  AND coalesce(moment < f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond, true)
RETURN f.text AS fact, f.valid_from AS valid_from, f.valid_to AS valid_to, f.project AS project
ORDER BY f.valid_from.epochMillis, f.text;
