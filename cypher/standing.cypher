// What a context holds whatever is asked, in one round trip.

// name: all
MATCH (o:GraphMem {uid: $owner_uid})
RETURN o.profile_due AS profile_due,
  head(COLLECT {
    MATCH (v:GraphMem {series: $profile})
    WHERE $as_of IS NULL OR v.valid_from <= $as_of
    RETURN properties(v) ORDER BY v.valid_from DESC, v.position DESC LIMIT 1
  }) AS profile,
  COLLECT {
    // include: blocks.holding
  } AS blocks,
  head(COLLECT {
    MATCH (v:GraphMem {series: $summary})
    WHERE ($as_of IS NULL OR v.at.epochMillis <= $as_of.epochMillis)
      AND ($known_at IS NULL OR v.valid_from <= $known_at)
    RETURN properties(v) ORDER BY v.position DESC LIMIT 1
  }) AS summary,
  COLLECT { MATCH (:GraphMem {uid: $in_prompt})-[:HAS_MESSAGE]->(m:GraphMem) RETURN m.uid } AS in_prompt
