// Where a fact came from: the messages that stated it, and those that ended it.
// $user: the user's id
// $fact: a fact's id, or a part of its text
MATCH (f:GraphMem {owner: 'user:' + $user, kind: 'fact'})-[link:SUPPORTED_BY|ENDED_BY]->(claim:Claim)
WHERE f.uid = $fact OR toLower(f.text) CONTAINS toLower($fact)
OPTIONAL MATCH (claim)-[:STATED_IN]->(message)
RETURN f.text AS fact,
       CASE type(link) WHEN 'SUPPORTED_BY' THEN 'stated' ELSE 'ended' END AS effect,
       claim.said_at AS said_at, message.session AS session,
       CASE WHEN message:Message THEN message.text
            WHEN claim.expired THEN '(the message has expired)'
            ELSE '(set through the API)' END AS source
ORDER BY f.valid_from.epochMillis, f.text, claim.said_at.epochMillis;
