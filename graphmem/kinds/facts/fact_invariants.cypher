// name: a_claim_has_its_subject_and_its_message
MATCH (c:GraphMem:Claim)
WHERE NOT EXISTS { (c)-[:NAMES {role: 'subject'}]->() }
   OR (c.message IS NOT NULL AND NOT EXISTS { (c)-[:STATED_IN]->() })
RETURN c.uid

// name: a_fact_has_a_subject_and_support
MATCH (f:GraphMem:Fact) WHERE COUNT { (f)-[:SUBJECT]->() } <> 1 OR NOT EXISTS { (f)-[:SUPPORTED_BY]->() }
RETURN f.uid
