// What each version of a prompt changed, and the feedback on it.
// $prompt (optional): a prompt's name; null is all
MATCH (prompt:GraphMem {owner: 'global:everyone', kind: 'prompt'})
WHERE $prompt IS NULL OR prompt.name = $prompt
MATCH (prompt)-[:HAS_CURRENT_SYSTEM_PROMPT|HAS_CURRENT_USER_PROMPT]->()-[:PREVIOUS*0..]->(details)
RETURN prompt.name AS prompt, details.version AS version, details.kind AS part,
       details.valid_from AS since, details.text AS text,
       COLLECT { MATCH (details)<-[:ABOUT]-(feedback) RETURN feedback.text ORDER BY feedback.at } AS feedback
ORDER BY prompt, version, part;
