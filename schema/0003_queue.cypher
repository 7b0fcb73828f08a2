// Unread messages and jobs carry this label until their work is done.
CREATE INDEX graphmem_queue_due IF NOT EXISTS FOR (n:GraphMemQueued) ON (n.due_at);
CREATE INDEX graphmem_queue_owner IF NOT EXISTS FOR (n:GraphMemQueued) ON (n.owner);
