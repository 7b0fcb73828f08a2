// A decision with its sources, reasons, constraints, alternatives, outcomes and successor.
// $user: the user's id
// $decision (optional): a decision's id, or a part of its text; null is all
MATCH (d:GraphMem {owner: 'user:' + $user, kind: 'decision'})
WHERE d:Decision
  AND ($decision IS NULL OR d.uid = $decision OR toLower(d.text) CONTAINS toLower($decision))
WITH d,
     [['decided', toString(d.at)], ['reasoning', d.reasoning], ['chosen because', d.chosen_because]]
     + COLLECT { MATCH (d)-[:DERIVED_FROM]->(n) RETURN ['source', n.text] ORDER BY n.at }
     + COLLECT { MATCH (d)-[:CONSTRAINED_BY]->(n) RETURN ['constraint', n.text] ORDER BY n.position }
     + COLLECT {
         MATCH (d)-[:CONSIDERED]->(n)
         RETURN ['rejected', n.text + coalesce(': ' + n.rejected_because, '')] ORDER BY n.position
       }
     + COLLECT {
         MATCH (d)-[:RESULTED_IN]->(n)
         RETURN [CASE n.success WHEN true THEN 'success' WHEN false THEN 'failure' ELSE 'outcome' END, n.text]
         ORDER BY n.at
       }
     + COLLECT { MATCH (d)-[:SUPERSEDES]->(n) RETURN ['supersedes', n.text] }
     + COLLECT { MATCH (d)<-[:SUPERSEDES]-(n) RETURN ['superseded by', n.text] } AS parts
UNWIND range(0, size(parts) - 1) AS place
WITH d, place, parts[place] AS part
WHERE part[1] IS NOT NULL
RETURN d.text AS decision, part[0] AS part, part[1] AS text
ORDER BY d.at.epochMillis, d.uid, place;
