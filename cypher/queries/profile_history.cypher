// Every version of a user's profile, oldest first.
// $user: the user's id
MATCH (:GraphMem {owner: 'user:' + $user, kind: 'user'})-[:HAS_CURRENT_DESCRIPTION]->(current)
MATCH (current)-[:PREVIOUS*0..]->(version:UserDescription)
RETURN version.valid_from AS valid_from, version.valid_to AS valid_to, version.text AS profile
ORDER BY version.valid_from, version.position;
