-- What administrators declare of a node. Each generic resource is written NAME=COUNT.
ALTER TABLE node ADD COLUMN generic_resources text[] NOT NULL DEFAULT '{}';
ALTER TABLE node ADD COLUMN comment text NOT NULL DEFAULT '';

-- Whether the drain also ends the node's jobs.
ALTER TABLE node ADD COLUMN drain_down boolean NOT NULL DEFAULT false;
