// Search and traversal. Times are microseconds since 1970, which cost less to send than datetimes.

// name: candidate
// What ranking needs to know of the node n.
{id: n.uid, kind: n.kind, owner: n.owner, project: n.project, session: n.session, withheld: n.withheld_by IS NOT NULL,
 at: n.at.epochSeconds * 1000000 + n.at.microsecond,
 recorded_at: n.recorded_at.epochSeconds * 1000000 + n.recorded_at.microsecond, // if: known_at
 message: CASE WHEN n:Message THEN {
   role: n.role, speaker: n.name, length: n.length, turn: n.turn, traits: coalesce(n.traits, []),
   wording: n.wording, queued: n:GraphMemQueued, in_chat: size([(s)-[:HAS_MESSAGE]->(n) WHERE s.turns > 1 | 1]) > 0,
   facts: [(n)<-[:STATED_IN]-(c)<-[:SUPPORTED_BY]-(f) | {id: f.uid, conflict: f.conflict AND f.valid_to IS NULL, overtaken: f.overtaken, closed_at:
     CASE WHEN f.valid_to IS NOT NULL AND c.stance <> 'end' AND size([(f)-[:ENDED_BY]->(c) | 1]) = 0
          THEN f.valid_to.epochSeconds * 1000000 + f.valid_to.microsecond END}]
     + [(n)<-[:DERIVED_FROM]-(s) WHERE s.source IS NOT NULL AND s.valid_to IS NOT NULL
        | {id: s.uid, closed_at: s.valid_to.epochSeconds * 1000000 + s.valid_to.microsecond}]
     + [(n)<-[:STATED_IN]-(c) WHERE NOT c.retracted_by IN ['caller', 'rereading']
        | {id: c.uid, closed_at: c.said_at.epochSeconds * 1000000 + c.said_at.microsecond}],
   statements: [(n)<-[:DERIVED_FROM]-(s:Statement) | CASE WHEN coalesce(s.lapses_at, s.due) IS NOT NULL AND s.valid_to IS NULL THEN
     // include: recall.passing
   END],
   age: CASE WHEN $ageing OR
   // include: ageing.has_own_ttl
   THEN
   // include: ageing.age
   END
 } END,
 fact: CASE WHEN n:Fact THEN {
   valid_from: n.valid_from.epochSeconds * 1000000 + n.valid_from.microsecond,
   valid_to: n.valid_to.epochSeconds * 1000000 + n.valid_to.microsecond,
   overtaken: [id IN [n.uid] WHERE n.overtaken], personal: n.personal, sources: n.recent_sources, sessions: n.recent_sessions
 } END,
 stated: CASE WHEN n:Statement THEN {
   valid_to: n.valid_to.epochSeconds * 1000000 + n.valid_to.microsecond, wording: n.wording, personal: n.personal,
   subjects: n.subjects, shares: n.subject_shares, source: n.source, is_live: size([(n)-[:DERIVED_FROM]->(m:Message) WHERE m.withheld_by IS NULL | 1]) > 0,
   passing: [s IN [n] WHERE coalesce(s.lapses_at, s.due) IS NOT NULL AND s.valid_to IS NULL |
     // include: recall.passing
   ]
 } END}

// name: passing
// The day that the statement s looks forward to, in its speaker's zone, and when it is over.
[toString(date(s.due)), s.lapses_at.epochSeconds * 1000000]

// name: upcoming
MATCH (n:GraphMem {owner: $owner, kind: 'statement'})
WHERE n.due IS NOT NULL AND coalesce(n.lapses_at, n.due).epochSeconds * 1000000 > $since AND n.due.epochSeconds * 1000000 < $until
  AND coalesce(n.valid_to.epochSeconds * 1000000 > $moment, true)
WITH n ORDER BY n.due.epochSeconds, n.at.epochSeconds LIMIT $limit
RETURN
// include: recall.candidate

// name: chunk_is_in_scope
AND (projects IS NULL OR c.project_hash IN projects)
AND ($sessions IS NULL OR c.session_hash IN $sessions)
AND c.at >= since AND c.at < until AND c.recorded_at <= $known_at

// name: exact_search
MATCH (c:GraphMem {owner: owner_key}) // unless: allowed
UNWIND $allowed AS uid // if: allowed
MATCH (:GraphMem {uid: uid})<-[:PART_OF]-(c:GraphMem {owner_hash: owner}) // if: allowed
WHERE c.kind IN kinds AND c.embedding IS NOT NULL
// include: recall.chunk_is_in_scope
WITH DISTINCT c, vector.similarity.cosine(c.embedding, near) AS score
ORDER BY score DESC LIMIT $limit

// name: filtered_index_search
MATCH (c:GraphMemChunk)
SEARCH c IN (
  VECTOR INDEX graphmem_vectors FOR near
  WHERE c.owner_hash = owner AND c.kind IN kinds
    AND c.project_hash IN projects // if: project
    AND c.session_hash IN $sessions // if: session
    AND c.at >= since AND c.at < until // if: period
    AND c.recorded_at <= $known_at // if: known_at
  LIMIT $limit
) SCORE AS score

// name: plain_index_search
// This index filters only after its own top k. It serves a large owner if enough is left by then.
WITH *, COUNT { MATCH (c:GraphMem {owner: owner_key}) WHERE c.kind IN kinds RETURN c LIMIT 4001 } > 4000 AS large
CALL (*) {
  WITH * WHERE large
  CALL db.index.vector.queryNodes('graphmem_plain_vectors', $limit * 20, near) YIELD node AS c, score
  WHERE c.owner_hash = owner AND c.kind IN kinds
  // include: recall.chunk_is_in_scope
  WITH c, score LIMIT $limit
  RETURN collect([c, score]) AS fetched
}
CALL (*) {
  WITH * WHERE size(fetched) < $limit
  // include: recall.exact_search
  RETURN collect([c, score]) AS scanned
}
UNWIND CASE WHEN size(fetched) < $limit THEN scanned ELSE fetched END AS pair
WITH pair[0] AS c, pair[1] AS score

// name: keyword_search
CALL db.index.fulltext.queryNodes('graphmem_terms',
  reduce(clause = '+kind:(', kind IN kinds | clause + ' ' + kind) + ')^0 ' + lucene, $fulltext)
YIELD node AS c, score
WHERE c.at >= since AND c.at < until AND c.recorded_at <= $known_at // if: narrowed
  AND EXISTS { (c)-[:PART_OF]->(n) WHERE n.uid IN $allowed } // if: allowed
WITH c, score LIMIT $limit

// name: seeds
// One index's best chunks, and the turns around the very best. Each lane of kinds is searched apart.
CYPHER 25 // if: filtered_index
UNWIND $scopes AS scope
MATCH (o:GraphMem {uid: scope.owner})
UNWIND [lane IN $lanes WHERE any(kind IN lane WHERE kind IN o.kinds)] AS kinds
WITH o.uid AS owner, o.owner AS owner_key, kinds, scope.projects AS projects, scope.lucene AS lucene,
     CASE kinds WHEN ['fact'] THEN $always[0] ELSE $since END AS since,
     CASE kinds WHEN ['fact'] THEN $always[1] ELSE $until END AS until,
     $vectors[CASE WHEN kinds[0] IN $topic_lanes THEN 1 ELSE 0 END] AS near
CALL (owner, owner_key, kinds, projects, lucene, since, until, near) {
  // include: recall.keyword_search // if: keywords
  // include: recall.filtered_index_search // if: filtered_index
  // include: recall.plain_index_search // if: plain_index
  // include: recall.exact_search // if: exact
  WITH c, score ORDER BY score DESC
  WITH c.kind AS kind, c.terms AS terms, collect([c, score]) AS same // if: distinct
  WITH reduce(newest = same[0], each IN same | CASE WHEN each[0].at > newest[0].at THEN each ELSE newest END) AS one // if: distinct
  WITH one[0] AS c, one[1] AS score ORDER BY score DESC // if: distinct
  WITH c.kind AS kind, collect([c, score]) AS best
  UNWIND range(0, size(best[..coalesce($most[kind], $seeds)]) - 1) AS place
  RETURN kind, place, best[place][0] AS c, best[place][1] AS score
}
WITH c, kind, place, score, [(c)-[:PART_OF]->(n) | n] AS records
WITH collect({kind: kind, score: score, chunk: c.uid, terms: c.terms, records: [n IN records | n.uid]}) AS matches,
     collect(records + [n IN records WHERE n:Statement AND place < $sources | head([(n)-[:DERIVED_FROM]->(m:Message) | m])]) AS found,
     collect(CASE WHEN kind = 'message' AND place < $turns THEN records[0] END) AS starts
CALL (starts) {
  UNWIND starts AS m
  MATCH (m)-[:NEXT*1..2]-(n)
  RETURN collect(DISTINCT n) AS around
}
RETURN matches, COLLECT { UNWIND $scopes AS scope MATCH (o:GraphMem {uid: scope.owner}) RETURN o.kinds } AS lanes,
  head(COLLECT { MATCH (s:GraphMem {uid: 'store'}) RETURN s.embedder_id }) AS embedder_id, COLLECT {
  UNWIND found + [around] AS records
  UNWIND records AS n
  WITH DISTINCT n WHERE n IS NOT NULL AND NOT n.uid IN $known
  RETURN {candidate:
    // include: recall.candidate
    , chunk: CASE WHEN n IN around THEN head([(n)<-[:PART_OF]-(c) | {chunk: c.uid, terms: c.terms}]) END}
} AS found

// name: spread
// One hop from the best candidates, and the records that are ahead.
CYPHER 25 // if: vector_type
CALL () {
  UNWIND $naming AS uid
  MATCH (m:GraphMem {uid: uid})
  CALL (m) {
    MATCH (m)-[:MENTIONS|SUBJECT|OBJECT]->(e)
    WITH DISTINCT e
    WITH e, COUNT { (e)<-[:MENTIONS]-() } AS mentions,
         COUNT { (e)<-[:SUBJECT]-() } + COUNT { (e)<-[:OBJECT]-() } AS facts
    WHERE mentions <= $fan_out AND facts <= $fan_out AND mentions + facts > 1
    RETURN e, mentions ORDER BY mentions <= 1, mentions LIMIT $entities
  }
  MATCH (e)<-[naming:MENTIONS|SUBJECT|OBJECT]-(n)
  // A fact that a message stated is reached through that message.
  WHERE n <> m AND (NOT n:Fact OR ((NOT $with_messages OR n.recent_sources = []) AND EXISTS { (n)<-[:PART_OF]-() }))
  RETURN uid, 'entity' AS how, n, {id: e.uid, name: e.name, mentions: mentions, leads: naming.leads} AS detail
  UNION ALL
  UNWIND $closed AS uid
  MATCH (old:GraphMem {uid: uid})
  WITH old.series AS series, collect(old) AS closed
  MATCH (f:GraphMem {series: series})
  WHERE f:Fact
  // include: facts.holds
  UNWIND [old IN closed WHERE f <> old AND f.overtaken IS NULL AND (f.value_key = old.value_key OR old.retracted_by IN f.recent_sources
          OR (f.exclusive AND old.exclusive) OR (f.conflict AND old.overtaken) OR EXISTS { (f)-[:PREVIOUS]->(old) })] AS old
  UNWIND [f.uid] + f.recent_sources[..1] AS target
  MATCH (n:GraphMem {uid: target})
  RETURN old.uid AS uid, 'replaced' AS how, n, null AS detail
  UNION ALL
  // The reply that the user said had worked. Failing that, the one after the last that had not.
  UNWIND $problems AS uid
  MATCH (m:GraphMem {uid: uid})
  CALL (m) {
    MATCH (m)<-[:NEXT*0..1]-(first) WHERE (first <> m) = ('worked' IN coalesce(m.traits, []))
    MATCH path = (first)-[:NEXT*0..14]->(n {role: 'assistant'})
    WITH n, path, [t IN nodes(path) WHERE t.role = 'user' | coalesce(t.traits, [])] AS said,
         coalesce(head([(n)-[:NEXT]->(next) | next.traits]), []) AS verdict
    WHERE n.length > 0 AND NOT 'failed' IN verdict
      AND none(t IN said[CASE m.role WHEN 'user' THEN 1 ELSE 0 END..]
               WHERE 'worked' IN t OR ('asks' IN t AND NOT 'failed' IN t))
      AND ('worked' IN verdict OR 'failed' IN coalesce(said[-1], []) OR ($wants_reply AND length(path) = 1))
    WITH n, path, verdict, [t IN nodes(path) | split(coalesce(head([(t)<-[:PART_OF]-(c) | c.terms]), ''), ' ')] AS terms
    // A turn that reports no failure, answers no question and takes up no word has changed the subject.
    WHERE all(i IN [i IN range(1, length(path)) WHERE [t IN nodes(path)[i - 1..i + 1] | t.role] = ['assistant', 'user']]
      WHERE 'failed' IN nodes(path)[i].traits OR 'asks' IN nodes(path)[i - 1].traits
         OR any(term IN terms[i] WHERE term IN terms[0] OR term IN terms[i - 1]))
    RETURN n ORDER BY 'worked' IN verdict DESC, length(path) DESC LIMIT 1
  }
  RETURN uid, 'solution' AS how, n, null AS detail
  UNION ALL
  UNWIND $sources AS pair
  MATCH (n:GraphMem {uid: pair.message})
  RETURN pair.fact AS uid, 'source' AS how, n, null AS detail
}
WITH collect({origin: uid, how: how, target: n.uid, entity: detail}) AS links, collect(DISTINCT n) AS reached
RETURN links, COLLECT {
  UNWIND reached AS n
  WITH n WHERE NOT n.uid IN $known
  RETURN {candidate:
    // include: recall.candidate
    , chunks: [c IN [(n)<-[:PART_OF]-(c) | c][..8] |
      {score: vector.similarity.cosine(c.embedding, $vector), chunk: c.uid, terms: c.terms}]}
} AS reached,
// include: recall.records

// name: metadata
UNWIND $owners AS owner // unless: indexed
UNWIND $kinds AS kind // unless: indexed
MATCH (n:GraphMem {owner: owner, kind: kind}) WHERE NOT n:Chunk // unless: indexed
UNWIND $searches AS lucene // if: indexed
CALL db.index.fulltext.queryNodes('graphmem_tags', lucene) YIELD node AS n // if: indexed
WHERE n.owner IN $owners AND n.kind IN $kinds // if: indexed
RETURN n.metadata AS metadata, collect(n.uid) AS uids

// name: facts_stated_in
UNWIND $uids AS uid
MATCH (m:GraphMem {uid: uid})
UNWIND [(m)<-[:STATED_IN]-()<-[:SUPPORTED_BY]-(f) | f] + [(m)<-[:DERIVED_FROM]-(s:Statement) | s] AS stated
RETURN DISTINCT stated.uid

// name: series_behind
// The timelines that these messages and statements belong to.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:STATED_IN|INDEXED_AS]-(c)
RETURN DISTINCT c.owner AS owner, c.series AS series, c.predicate AS predicate

// name: hits
RETURN
// include: recall.records

// name: records
{turns: COLLECT {
   UNWIND $messages AS uid
   MATCH (m:GraphMem {uid: uid}) WHERE m:Message
   RETURN
   // include: messages.record
 },
 facts: COLLECT {
   UNWIND $facts AS uid
   MATCH (f:GraphMem {uid: uid})
   RETURN
   // include: facts.record
 },
 texts: COLLECT { UNWIND $texts AS uid MATCH (n:GraphMem {uid: uid}) RETURN n {.uid, .text} }} AS records
