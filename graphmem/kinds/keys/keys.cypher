// Keys for the MCP server. A key's uid is the hash of its secret.

// name: create
MATCH (o:GraphMem {uid: $owner_uid})
MERGE (k:GraphMem {uid: $key.uid})
SET k:AccessKey, k += $key
MERGE (o)-[:HAS_KEY]->(k)
WITH o
MATCH (o)-[:HAS_KEY]->(old) WHERE old.expires_at < $now
DETACH DELETE old

// name: get
MATCH (o:GraphMem)-[:HAS_KEY]->(k:GraphMem {uid: $uid})
WHERE o.erasing IS NULL
RETURN properties(k)

// name: list
MATCH (k:GraphMem:AccessKey)
WHERE $user_id IS NULL OR k.user_id = $user_id
RETURN properties(k) ORDER BY k.created_at, k.uid

// name: revoke
// The node stays, so that restoring an older export cannot bring the key back.
MATCH (k:GraphMem:AccessKey {uid: $uid})
SET k.revoked_at = coalesce(k.revoked_at, $now)
RETURN properties(k)
