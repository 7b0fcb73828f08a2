// Tool calls that were made more than once with the same arguments, and how many results they gave.
// $user: the user's id
MATCH (:GraphMem {owner: 'user:' + $user, kind: 'user'})-[:CALLED]->(made:ToolCall)
WITH made.call_key AS key, head(collect(made)) AS sample, count(*) AS calls, count(made.error) AS errors,
     count(DISTINCT made.result_hash) AS results, max(made.at) AS last_at
WHERE calls > 1
RETURN sample.tool AS tool, sample.args AS args, sample.project AS project, calls, errors, results, last_at
ORDER BY calls DESC, last_at DESC;
