// Decisions, with their constraints, alternatives and outcomes.

// name: find
UNWIND $uids AS uid // if: by_id
MATCH (d:GraphMem {uid: uid}) // if: by_id
MATCH (d:GraphMem {owner: $owner, kind: 'decision'}) // unless: by_id
WHERE d:Decision AND d.owner = $owner
WITH d, head([(newer)-[:SUPERSEDES]->(d) | newer]) AS newer
RETURN d {.*, superseded_by: newer.uid, superseded_at: newer.at,
  supersedes: head([(d)-[:SUPERSEDES]->(older) | older.uid]),
  revisits: COLLECT {
    MATCH (d)-[:REVISITS]->(old) WHERE old.revoked_at IS NULL AND NOT EXISTS { (old)<-[:SUPERSEDES]-() }
    RETURN old {id: old.uid, .text, at: toString(old.at)} AS one ORDER BY old.at.epochMillis DESC
  },
  revisited_by: head([(later)-[:REVISITS]->(d) WHERE later.revoked_at IS NULL | later.uid]),
  task: head([(d)-[:CONCERNS]->(t) | t.uid]),
  constraints: COLLECT { MATCH (d)-[:CONSTRAINED_BY]->(c) RETURN c.text ORDER BY c.position },
  entities: COLLECT { MATCH (d)-[:MENTIONS]->(e) RETURN DISTINCT e.name AS name ORDER BY name },
  sources: COLLECT {
    MATCH (d)-[:DERIVED_FROM]->(m:Message)
    RETURN m {id: m.uid, .message_id, .session} AS source ORDER BY m.at.epochMillis, m.turn
  }} AS node,
  COLLECT { MATCH (d)-[:CONSIDERED]->(a) RETURN a {.text, .rejected_because} AS one ORDER BY a.position } AS alternatives,
  COLLECT { MATCH (d)-[:RESULTED_IN]->(o) RETURN o {.*, decision: d.text, decision_id: d.uid, project: d.project} ORDER BY o.at.epochMillis, o.recorded_at } AS outcomes
ORDER BY d.at.epochMillis, d.recorded_at

// name: bridge
// What superseded a decision that is about to go now supersedes the one before it.
MATCH (newer:GraphMem)-[:SUPERSEDES]->(:GraphMem {uid: $uid})-[:SUPERSEDES]->(older:GraphMem)
CREATE (newer)-[:SUPERSEDES]->(older)

// name: outcomes
UNWIND $uids AS uid
MATCH (d:GraphMem)-[:RESULTED_IN]->(o:GraphMem {uid: uid}) WHERE o.owner = $owner
RETURN o {.*, decision: d.text, decision_id: d.uid, project: d.project}

// name: leads_to
RETURN EXISTS { (:GraphMem {uid: $newer})-[:SUPERSEDES*0..]->(:GraphMem {uid: $older}) }
