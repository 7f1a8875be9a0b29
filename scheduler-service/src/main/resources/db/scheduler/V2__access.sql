ALTER TABLE tokens
  ADD COLUMN kind text NOT NULL DEFAULT 'CREDENTIAL_KIND_API',
  -- The ids of the tokens that it was made with, the earliest first.
  ADD COLUMN ancestors text[] NOT NULL DEFAULT '{}',
  -- What is compared with its subject's cutoff.
  ADD COLUMN issued_millis bigint NOT NULL DEFAULT 0,
  ADD COLUMN revoked_at timestamptz;
CREATE INDEX tokens_by_subject ON tokens (subject, id);
CREATE INDEX tokens_by_ancestor ON tokens USING gin (ancestors);

-- A user's tokens issued up to the cutoff are revoked. An allot.v1.DisabledUser while they are one.
CREATE TABLE standings (name text PRIMARY KEY, cutoff_millis bigint NOT NULL, disabled bytea);

-- allot.v1.Grant messages.
CREATE TABLE grants (portal text PRIMARY KEY, record bytea NOT NULL);

-- Counts changes of revocations, standings and grants, so that a replica polls one row.
CREATE TABLE access_version (version bigint NOT NULL);
INSERT INTO access_version VALUES (0);

CREATE TABLE audit (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  call text NOT NULL UNIQUE,
  millis bigint NOT NULL,
  actor text NOT NULL,
  role text NOT NULL,
  portal text NOT NULL,
  credential_kind text NOT NULL,
  credential_id text NOT NULL,
  action text NOT NULL,
  target text NOT NULL,
  detail text NOT NULL,
  outcome text NOT NULL
);
CREATE INDEX audit_by_time ON audit (millis);
CREATE INDEX audit_by_actor ON audit (actor, id);
CREATE INDEX audit_by_portal ON audit (portal, id) WHERE portal <> '';
CREATE INDEX audit_by_target ON audit (target, id);
