-- Since when the leader has had no setting for the channel.
ALTER TABLE notices ADD off_since timestamptz;

-- Mail that is written and not yet sent.
CREATE TABLE letters (
  change bigint PRIMARY KEY,
  job text NOT NULL,
  owner text NOT NULL,
  recipients text[] NOT NULL,
  subject text NOT NULL,
  body text NOT NULL,
  written_at timestamptz NOT NULL DEFAULT now(),
  due_at timestamptz NOT NULL
);

CREATE INDEX ON letters (owner, recipients, due_at);
