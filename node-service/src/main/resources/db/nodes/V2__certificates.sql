-- A node that has joined. The row outlasts the node, so that an older join token cannot bring it back.
CREATE TABLE enrolment (
  node text PRIMARY KEY,
  -- In each of its certificates. Joining again makes a new one.
  id uuid NOT NULL,
  -- The public key that it joined with.
  first_key bytea NOT NULL,
  -- Of its latest certificate.
  signed_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL,
  revoked_at timestamptz
);

CREATE TABLE join_token (
  -- SHA-256, in hexadecimal.
  hash text PRIMARY KEY,
  nodes text[] NOT NULL,
  created_by text NOT NULL,
  created_at timestamptz NOT NULL,
  expires_at timestamptz NOT NULL
);
