// What the LLM tier is shown, and what it has cost.

// name: related_facts
UNWIND $uids AS uid
MATCH (e:GraphMem {uid: uid})
CALL (e) {
  MATCH (e)<-[:SUBJECT|OBJECT]-(f:GraphMem)
  WHERE (f.personal OR f.project IS NULL OR f.project IN $projects)
    // include: facts.holds
  RETURN f ORDER BY f.personal DESC, f.at.epochMillis DESC LIMIT $limit
}
RETURN DISTINCT CASE WHEN f.negated THEN 'not: ' ELSE '' END + f.subject + ' ' + f.predicate + ' ' + f.object AS line,
  f {.subject, .predicate, .object} AS claim, coalesce(f.personal, false) AS personal

// name: count
MATCH (o:GraphMem {uid: $uid})
SET o.llm_calls = coalesce(o.llm_calls, 0) + $llm_calls,
    o.llm_input_tokens = coalesce(o.llm_input_tokens, 0) + $llm_input_tokens,
    o.llm_output_tokens = coalesce(o.llm_output_tokens, 0) + $llm_output_tokens,
    o.llm_unusable = coalesce(o.llm_unusable, 0) + $llm_unusable,
    o.llm_dropped = coalesce(o.llm_dropped, 0) + $llm_dropped

// name: usage
MATCH (o:GraphMem)
WHERE (o.owner STARTS WITH 'user:' AND o.kind = 'user') OR (o.owner STARTS WITH 'space:' AND o.kind = 'space')
RETURN {llm_calls: sum(o.llm_calls), llm_input_tokens: sum(o.llm_input_tokens),
  llm_output_tokens: sum(o.llm_output_tokens), llm_unusable: sum(o.llm_unusable), llm_dropped: sum(o.llm_dropped)}
