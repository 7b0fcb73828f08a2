// Gives the newest of the calls that share a project, a tool and arguments, however many there are.
CREATE INDEX graphmem_calls IF NOT EXISTS FOR (n:GraphMem) ON (n.call_key, n.at);
