// Reading another library's graph, for `graphmem import`. It may share a database with ours.

// name: message
MATCH (c:Conversation&!GraphMem)-[:HAS_MESSAGE]->(m:Message)
RETURN m.id AS id, m.role AS role, m.content AS content, m.timestamp AS at, m.metadata AS metadata,
  coalesce(c.session_id, c.id) AS session, c.title AS title,
  coalesce(c.user_identifier, head([(u:User)-[:HAS_CONVERSATION]->(c) | u.identifier])) AS user
ORDER BY session, at, id

// name: entity
MATCH (e:Entity&!GraphMem)
RETURN e.id AS id, e.name AS name, e.description AS description, e.created_at AS at ORDER BY at, id

// name: trace
MATCH (t:ReasoningTrace&!GraphMem)
RETURN t.id AS id, t.task AS task, t.outcome AS outcome, t.success AS success, t.started_at AS at,
  t.session_id AS session,
  coalesce(t.user_identifier, head([(u:User)-[:HAS_TRACE]->(t) | u.identifier])) AS user,
  COLLECT {
    MATCH (t)-[:HAS_STEP]->(s)
    RETURN s {.thought, .action, .observation} AS step ORDER BY s.step_number
  } AS steps
ORDER BY at, id

// name: preference
MATCH (p:Preference&!GraphMem)
OPTIONAL MATCH (u:User)-[:HAS_PREFERENCE]->(p)
RETURN p.id AS id, 'user' AS subject, 'prefers' AS predicate,
  p.preference + coalesce(' (' + p.context + ')', '') AS object,
  p.valid_from AS valid_from, p.valid_until AS valid_until, p.created_at AS created_at, u.identifier AS user
ORDER BY created_at, id

// name: fact
MATCH (f:Fact&!GraphMem)
RETURN f.id AS id, f.subject AS subject, f.predicate AS predicate, f.object AS object,
  f.valid_from AS valid_from, f.valid_until AS valid_until, f.created_at AS created_at, null AS user
ORDER BY created_at, id

// name: relation
// Entities belong to nobody there, so a relation goes to each user whose messages gave it.
MATCH (a:Entity&!GraphMem)-[r:RELATED_TO]->(b:Entity)
OPTIONAL MATCH (c:Conversation)-[:HAS_MESSAGE]->(m:Message) WHERE m.id IN r.source_message_ids
WITH a, r, b, c.user_identifier AS user, min(m.timestamp) AS said_at
RETURN r.id AS id, a.name AS subject, coalesce(r.relation_type, r.type, 'related_to') AS predicate,
  b.name AS object, r.valid_from AS valid_from, r.valid_until AS valid_until,
  coalesce(said_at, r.created_at) AS created_at, user
ORDER BY created_at, id

// name: tool_call
MATCH (t:ReasoningTrace&!GraphMem)-[:HAS_STEP]->()-[:USES_TOOL]->(c:ToolCall)
RETURN c.id AS id, c.tool_name AS tool, c.arguments AS arguments, c.result AS result, c.status AS status,
  c.error AS error, c.timestamp AS at, t.session_id AS session,
  coalesce(t.user_identifier, head([(u:User)-[:HAS_TRACE]->(t) | u.identifier])) AS user
ORDER BY at, id
