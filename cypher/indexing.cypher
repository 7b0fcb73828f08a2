// What the smaller kinds of memory share.

// name: attach
MATCH (parent:GraphMem {uid: $parent})
UNWIND $nodes AS properties
CREATE (parent)-[:$($link)]->(n:GraphMem:$($label))
SET n = properties

// name: link
MATCH (a:GraphMem {uid: $uid})
UNWIND $targets AS target
MATCH (b:GraphMem {uid: target})
CREATE (a)-[:$($link)]->(b)

// name: all
MATCH (n:GraphMem {owner: $owner, kind: $kind})
WHERE $label IN labels(n)
RETURN properties(n)

// name: children
MATCH (:GraphMem {uid: $uid})-[link]->(n:GraphMem)
WHERE type(link) IN $links
RETURN n.uid
