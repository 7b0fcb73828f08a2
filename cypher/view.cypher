// The part of an owner's graph that the view draws. Claims are skipped over, from a fact to its messages.

// name: candidate
n {id: n.uid, .kind, ends: [(n)-[:SUBJECT|OBJECT]->(e:GraphMem) | e.uid]}

// name: drawable
NOT n:Chunk|DocumentVersion AND n.withheld_by IS NULL

// name: nearest_first
ORDER BY abs(coalesce(n.valid_from, n.at).epochMillis - $moment), n.turn DESC, n.uid

// name: by_id
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner IN $owners AND n.kind IN $kinds AND
// include: view.drawable
RETURN
// include: view.candidate
AS candidate

// name: by_kind
UNWIND $kinds AS kind
CALL (kind) {
  MATCH (n:GraphMem {owner: $owner, kind: kind})
  WHERE n.uid <> $self AND
  // include: view.drawable
  WITH n
  // include: view.nearest_first
  RETURN collect(n) AS found, min(coalesce(n.valid_from, n.at).epochMillis) AS first
}
RETURN kind, first, size(found) AS total, [n IN found[..$most] |
  // include: view.candidate
] AS nearest

// name: neighbours
UNWIND $uids AS uid
MATCH (origin:GraphMem {uid: uid})
CALL (origin) {
  MATCH (origin)--(n:GraphMem) RETURN n
  UNION
  MATCH (origin)-[:SUPPORTED_BY|ENDED_BY|STATED_IN]-(:Claim)-[:SUPPORTED_BY|ENDED_BY|STATED_IN]-(n:GraphMem)
  WHERE n.kind <> origin.kind
  RETURN n
}
WITH uid, n WHERE n.owner = origin.owner AND n.kind IN $kinds AND
// include: view.drawable
WITH uid, n
// include: view.nearest_first
WITH uid, n.kind AS kind, collect(n) AS found
RETURN uid, [n IN found[..$most] |
  // include: view.candidate
] AS nearest

// name: nodes
UNWIND $uids AS uid
MATCH (n:GraphMem {uid: uid})
WHERE n.owner IN $owners
RETURN [key IN $details[n.kind] |
  {key: key, value: CASE WHEN n[key] IS :: STRING THEN left(n[key], $longest) ELSE n[key] END}] AS details,
  n {.uid, .kind, .owner, .name, .session, .project, .predicate, .negated, .conflict, .at, .turn, .valid_from,
  text: left(n.text, $longest), object: left(n.object, $longest),
  said: head([(n)-[:SUPPORTED_BY]->()-[:STATED_IN]->(m:Message) WHERE m.owner = n.owner | left(m.text, $longest)]),
  expired_sources: COUNT { (n)-[:SUPPORTED_BY]->(c) WHERE c.expired IS NOT NULL },
  valid_to: coalesce(n.valid_to, n.completed_at, n.revoked_at,
    head([(newer)-[:SUPERSEDES]->(n) | newer.at]),
    head([(newer:Block|Summary)-[:PREVIOUS]->(n) | newer.valid_from]))} AS node

// name: undrawn
// Messages come last, since there are most of them.
UNWIND $kinds AS kind
MATCH (n:GraphMem {owner: $owner, kind: kind})
WHERE NOT n.uid IN $drawn AND
// include: view.drawable
WITH n ORDER BY n.kind = 'message', n.at DESC, n.uid LIMIT $most
RETURN n {.uid, .kind, .owner, .name, .role, .aliases, .at, .valid_from, .valid_to, text: left(n.text, $longest)} AS node

// name: links
UNWIND $uids AS uid
MATCH (a:GraphMem {uid: uid})
CALL (a) {
  MATCH (a)-[link:!HAS_NOTE&!HAS_SESSION&!IS]->(b:GraphMem) RETURN type(link) AS type, b
  UNION
  MATCH (a)-[link:SUPPORTED_BY|ENDED_BY]->(:Claim)-[:STATED_IN]->(b:GraphMem)
  RETURN CASE type(link) WHEN 'ENDED_BY' THEN 'ENDED_IN' ELSE 'STATED_IN' END AS type, b
}
WITH a, type, b WHERE b.uid IN $uids
RETURN a.uid AS start, type, b.uid AS end
