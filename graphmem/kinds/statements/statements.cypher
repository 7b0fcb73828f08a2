// Each saying of a sentence is a node. Those of one `wording` are listed and retracted as one.

// name: create
MATCH (o:GraphMem {uid: $owner_uid})
UNWIND $statements AS properties
OPTIONAL MATCH (known:GraphMem {uid: properties.uid})
OPTIONAL MATCH (m:GraphMem {uid: properties.source})
WITH o, properties, m WHERE known IS NULL
CREATE (o)-[:STATED]->(s:GraphMem:Statement)
SET s = properties, s.turn = m.turn, s.brief = m.retention IN ['session', 'task'] OR m.ttl_seconds IS NOT NULL,
    s.recorded_at = coalesce(m.recorded_at, properties.recorded_at)
FOREACH (source IN CASE WHEN m IS NULL THEN [] ELSE [m] END | CREATE (s)-[:DERIVED_FROM]->(source))
RETURN s.uid

// name: record
// A sentence holds no longer than the facts that were read from it.
s {.*, at: toString(s.at), recorded_at: null, expired: EXISTS { (s)-[:DERIVED_FROM]->(:Expired) }, fact_ends: COLLECT {
  MATCH (s)-[:DERIVED_FROM]->()<-[:STATED_IN]-(c)
  WHERE c.stance <> 'end' AND coalesce(c.retracted_by, '') <> 'rereading' AND toLower(s.text) CONTAINS toLower(c.object)
  UNWIND CASE WHEN c.retracted_at IS NULL
    THEN [(c)<-[:SUPPORTED_BY]-(f) WHERE f.valid_to >= s.at AND EXISTS { (f)-[:ENDED_BY]->(e) WHERE e <> c } | f.valid_to]
    ELSE [s.at] END AS ended
  RETURN ended
}}

// name: find
UNWIND $uids AS uid // if: by_id
MATCH (s:GraphMem {uid: uid}) // if: by_id
MATCH (s:GraphMem {owner: $owner, kind: 'statement'}) // unless: by_id
WHERE s:Statement AND s.owner = $owner
WITH s ORDER BY s.at.epochMillis, s.recorded_at, s.turn, s.position
RETURN
// include: statements.record

// name: latest
// Whole wordings, by when each was last said. Only a page of them is read in full.
MATCH (s:GraphMem {owner: $owner, kind: 'statement'})
WHERE s.category IN $kinds AND s:Statement AND s.retracted_at IS NULL
WITH s.wording AS wording, collect(s) AS sayings, min(s.at.epochMillis) AS first,
     max([s.at.epochMillis, s.recorded_at.epochMillis, coalesce(s.turn, 0), s.position]) AS last
WHERE ($said_by IS NULL OR first <= $said_by.epochMillis)
  AND ($ended_by IS NULL OR any(s IN sayings WHERE s.ended_by = $ended_by))
WITH wording, sayings, last ORDER BY last DESC, wording SKIP $skip LIMIT $limit
RETURN COLLECT {
  UNWIND sayings AS s
  WITH s ORDER BY s.at.epochMillis, s.recorded_at, s.turn, s.position
  RETURN
  // include: statements.record
} AS sayings

// name: standing
// Through their chunks, which an index tells from the many other statements.
MATCH (:GraphMem {owner: $owner, kind: 'instruction'})-[:PART_OF]->(s)
WHERE NOT 'topical' IN s.traits
  AND ($project IS NULL OR s.project IS NULL OR s.project = $project) AND s.retracted_at IS NULL
  AND s.at.epochMillis <= $moment.epochMillis AND ($known_at IS NULL OR s.recorded_at <= $known_at)
  AND (s.valid_to IS NULL OR s.valid_to.epochMillis > $moment.epochMillis OR s.end_recorded_at > $known_at)
RETURN s {.uid, .text, .wording, .speaker} ORDER BY s.at.epochMillis DESC, s.recorded_at DESC, s.turn DESC, s.position

// name: rivals
// Instructions, what ends something, and the statements that share a term with the latter.
MATCH (s:GraphMem {owner: $owner, kind: 'statement'})<-[:PART_OF]-(c)
WHERE s.retracted_at IS NULL
  AND ($latest = [] OR s.uid IN $latest OR s.category = 'instruction' OR (s.ended_by IS NULL AND NOT 'ends' IN s.traits))
WITH collect([s, c]) AS pairs,
     collect(CASE WHEN 'ends' IN s.traits OR 'moves' IN s.traits THEN [term IN split(c.terms, ' ') WHERE NOT term IN $common] END) AS lists
WITH pairs, reduce(every = [], some IN lists | every + some) AS named
UNWIND pairs AS pair
WITH pair[0] AS s, pair[1] AS c, named
WHERE s.category = 'instruction' OR s.ended_by IS NOT NULL OR any(term IN split(c.terms, ' ') WHERE term IN named)
RETURN properties(s) AS node, c.embedding AS vector ORDER BY s.at.epochMillis, s.recorded_at, s.turn, s.position

// name: take_back
UNWIND $wrong AS row
MATCH (:GraphMem {uid: row.message})<-[:DERIVED_FROM]-(s:Statement)<-[:PART_OF]-(c)
WHERE s.retracted_at IS NULL AND all(term IN row.terms WHERE term IN split(c.terms, ' '))
SET s.retracted_at = $now, s.retracted_by = $by, s.valid_to = s.at, s.withheld_by = CASE WHEN $hide THEN $by END
RETURN s.uid

// name: reinstate
MATCH (s:GraphMem {owner: $owner, kind: 'statement'}) WHERE s.retracted_by IN $by
REMOVE s.retracted_at, s.retracted_by, s.valid_to, s.withheld_by, s.ended_by, s.end_recorded_at
RETURN s.uid

// name: ended_by
MATCH (s:GraphMem {owner: $owner, kind: 'statement'}) WHERE s.ended_by IN $uids
RETURN s.uid

// name: sayings
MATCH (one:GraphMem {uid: $uid})
MATCH (s:GraphMem {owner: one.owner, kind: 'statement'})
WHERE s.wording = one.wording AND coalesce(s.lapses_at = one.lapses_at, true) AND coalesce(s.ended_by, '') = coalesce(one.ended_by, '')
RETURN s.uid AS uid, s.source AS source

// name: messages
MATCH (m:GraphMem {owner: $owner, kind: 'message'})
WHERE m:Message AND m.role = 'user' AND NOT m:GraphMemQueued AND m.withheld_by IS NULL AND m.uid > $after
RETURN m.uid AS uid, m.length AS length ORDER BY uid LIMIT $limit

// name: note_outcomes
UNWIND $messages AS row
MATCH (:GraphMem {role: 'assistant'})-[:NEXT]->(m:GraphMem {uid: row.uid})
SET m.traits = [trait IN coalesce(m.traits, []) WHERE NOT trait IN row.traits] + row.traits

// name: expired
// Instructions and preferences outlive their messages, as personal facts do,
// unless they were said again or the caller meant them to be brief.
MATCH (s:GraphMem {owner: $owner, kind: 'statement'}) WHERE s:Statement
WITH s ORDER BY s.at.epochMillis DESC
WITH s.wording AS wording, s.ended_by AS ended_by, collect(s) AS sayings
UNWIND sayings AS s
WITH s, sayings
WHERE EXISTS { (s)-[:DERIVED_FROM]->(:Expired) }
  AND (s.brief OR s <> sayings[0] OR (s.category IN ['plan', 'personal'] AND NOT 'ends' IN s.traits))
RETURN s.uid
