// The records of a declared type, with the values that held at a time.
// $user: the user's id
// $type: the type's name, such as deal
// $as_of (optional): an ISO date or time; null is now
WITH datetime(coalesce(toString($as_of), toString(datetime()))) AS moment
WITH moment.epochSeconds * 1000000 + moment.microsecond AS moment
MATCH (record:GraphMem {owner: 'user:' + $user, kind: 'entity', type: $type})<-[:SUBJECT]-(f:Fact)
WHERE NOT f.negated
  AND coalesce(f.valid_from.epochSeconds * 1000000 + f.valid_from.microsecond <= moment, true)
  AND coalesce(moment < f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond, true)
RETURN record.key AS key, record.name AS name, f.predicate AS field, coalesce(f.value, f.object) AS value,
       f.valid_from AS since
ORDER BY key, field, f.object;
