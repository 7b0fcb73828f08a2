// name: a_recipe_takes_time
MATCH (r:GraphMem:Recipe) WHERE r.minutes <= 0
RETURN r.uid AS uid
