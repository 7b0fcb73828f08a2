// Friendships. The node is what its owner recalls and exports; the edge between the users mirrors it.

// name: befriend
MATCH (f:GraphMem {uid: $uid})
MATCH (user:GraphMem {uid: $owner_uid})
MATCH (friend:GraphMem {uid: $friend_uid})
MERGE (user)-[edge:HAS_FRIEND {friendship: f.uid}]->(friend)
SET edge.valid_from = f.valid_from, edge.valid_to = f.valid_to

// name: unfriend
MATCH (:GraphMem {uid: $owner_uid})-[edge:HAS_FRIEND {friendship: $uid}]->(:GraphMem)
DELETE edge
