-- The public half of each key that has signed tokens. Only the scheduler fills the last two columns:
-- the secret of that key's job tokens, encrypted for a later key.
CREATE TABLE signing_keys (
  id text PRIMARY KEY,
  public_key text NOT NULL,
  since timestamptz NOT NULL DEFAULT clock_timestamp(),
  revoked boolean NOT NULL DEFAULT false,
  job_secret text,
  sealed_for text
);
