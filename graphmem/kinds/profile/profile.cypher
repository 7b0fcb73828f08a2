// name: in_context
MATCH (o:GraphMem {uid: $owner_uid})
RETURN {due: o.profile_due, version: head(COLLECT {
  MATCH (v:GraphMem {series: $series})
  WHERE $as_of IS NULL OR v.valid_from <= $as_of
  RETURN properties(v) ORDER BY v.valid_from DESC, v.position DESC LIMIT 1
})} AS profile
