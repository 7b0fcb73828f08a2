// Records: entities with a key. One that was merged into another is an Alias that keeps its key.

// name: existing
UNWIND $records AS row
MATCH (n:GraphMem {uid: row.uid})
WITH row, coalesce(head([(n)-[:ALIAS_OF]->(kept) | kept]), n) AS e
RETURN row.uid AS uid, e {.uid, .name, .project, is_filled: coalesce(e.is_filled, false), is_merged: e.aliases <> []} AS record,
  CASE WHEN row.with_facts THEN [(e)<-[:SUBJECT]-(f) WHERE coalesce(f.project, '') = coalesce(e.project, '') |
    f {.predicate, .object, .value_key, .valid_from, .valid_to, .conflict, .negated, .metadata,
       object_id: head([(f)-[:OBJECT]->(o) | o.uid]), starts: [(f)-[:SUPPORTED_BY]->(c) | c.valid_from]}] ELSE [] END AS facts

// name: filled
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid}) WHERE e.is_filled
RETURN uid

// name: write
// Returns those that were there under another name.
UNWIND $records AS row
MERGE (e:GraphMem {uid: row.uid})
ON CREATE SET e:Entity, e += row {.type, .name, .name_id, .at, owner: $owner, kind: 'entity', aliases: [],
                                  recorded_at: $now, project: $project}
WITH e, row, e.name <> row.name AS is_renamed
SET e += row {.name, .name_id, key: coalesce(e.key, row.key), key_id: coalesce(e.key_id, row.key_id),
              is_filled: coalesce(e.is_filled, row.is_filled),
              at: CASE WHEN row.at.epochMillis < e.at.epochMillis THEN row.at ELSE e.at END}
WITH e WHERE is_renamed
RETURN e.uid

// name: new_names
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})<-[:SUBJECT]-(f:GraphMem)
WHERE f.predicate = $named_by[e.type] AND f.valid_to IS NULL AND NOT f.negated AND f.object <> e.name
RETURN uid, f.object AS name

// name: reword
// A fact with no digest is written again.
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid})<-[:SUBJECT|OBJECT]-(f:GraphMem)
SET f.digest = ''
RETURN DISTINCT f.series AS series, f.predicate AS predicate

// name: same_name
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})
UNWIND [e.name_id] + [id IN [e.key_id] WHERE id <> e.name_id AND e.key =~ '(?s).*\\p{L}.*'] AS id
MATCH (other:GraphMem {uid: id}) WHERE other.uid <> $self AND other.parted IS NULL
WITH e, other, EXISTS { MATCH (n:GraphMem {name_id: id}) WHERE n <> e AND n:Entity } AS is_shared
WHERE CASE WHEN is_shared THEN other.origin = 'record' ELSE other:Entity END
RETURN e.uid AS uid, other.uid AS other, other.name AS name, is_shared

// name: own_values
// What was upserted and still holds. Chat and other records keep their own words, so that those can be forgotten.
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid}) WHERE e:Entity AND e.key IS NOT NULL
RETURN collect(e {.uid, .name, .type, .key, .project, at: toString(e.at), values:
  [(e)<-[:SUBJECT]-(f) WHERE f.valid_to IS NULL AND f.recent_sources = [] AND f.object <> e.name
     AND NOT EXISTS { (f)-[:OBJECT]->() } | f.predicate + ': ' + f.object]})

// name: unembedded
MATCH (c:GraphMem {owner: $owner, kind: 'entity'}) WHERE c:Chunk AND c.embedding IS NULL
RETURN c {.uid, .heading, .text} LIMIT $limit

// name: embed
UNWIND $chunks AS row
MATCH (c:GraphMem {uid: row.uid})
CALL db.create.setNodeVectorProperty(c, 'embedding', row.embedding)

// name: of_type
MATCH (e:GraphMem {owner: $owner, kind: 'entity'})
WHERE e:Entity AND e.type = $type AND e.is_filled AND ($project IS NULL OR e.project = $project)
  AND e.at.epochSeconds * 1000000 + e.at.microsecond <= $as_of
  AND e.recorded_at.epochSeconds * 1000000 + e.recorded_at.microsecond <= $known_at
WITH e ORDER BY e.key
RETURN collect([e.uid, e.key])

// name: values
// The facts of some records, or only those of some predicates. One list costs the driver less than many rows.
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})<-[:SUBJECT]-(f:GraphMem)
WHERE e.owner = $owner AND NOT f.negated AND ($predicates IS NULL OR f.predicate IN $predicates)
RETURN collect([uid, f.predicate, f.object, f.value, f.conflict, head([(f)-[:OBJECT]->(o) | o.key]),
  toString(f.valid_from), toString(f.valid_to)])

// name: timelines
UNWIND $uids AS uid
MATCH (:GraphMem {uid: uid, owner: $owner})<-[:NAMES {role: 'subject'}]-(c:GraphMem)
WHERE $predicates IS NULL OR c.predicate IN $predicates
RETURN DISTINCT c.series AS series, c.predicate AS predicate

// name: own_claims
MATCH (e:GraphMem {uid: $uid})
UNWIND [e] + [(e)<-[:ALIAS_OF]-(alias) WHERE alias.key IS NOT NULL | alias] AS record
REMOVE record.key, record.key_id, record.is_filled
WITH DISTINCT e
MATCH (e)<-[:NAMES]-(c:GraphMem) WHERE c.message IS NULL
RETURN DISTINCT c.uid
