// What the console asks for itself.

// name: ping
RETURN 1

// name: terminate
SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.graphmem_console = $tag
TERMINATE TRANSACTIONS id YIELD message
RETURN message

// name: names
RETURN COLLECT { CALL db.labels() YIELD label RETURN label } AS labels,
       COLLECT { CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType } AS types,
       COLLECT { CALL db.propertyKeys() YIELD propertyKey RETURN propertyKey } AS keys

// name: keys_of_label
// A sample is enough for completion.
MATCH (n:$($label))
WITH n LIMIT 200
UNWIND keys(n) AS key
RETURN DISTINCT key ORDER BY key
