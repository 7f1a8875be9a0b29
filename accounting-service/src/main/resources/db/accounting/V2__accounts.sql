-- Every change and every delivery of charges locks this one row first.
-- The record is an allot.v1.Programme as it was given: no default is filled in.
CREATE TABLE programme (
  sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
  version bigint NOT NULL,
  record bytea NOT NULL
);
INSERT INTO programme (version, record) VALUES (0, '');

-- Each change of the half-life. Before the first, it was the default.
CREATE TABLE half_lives (from_millis bigint PRIMARY KEY, millis bigint NOT NULL);

-- What the scheduler last said that the nodes have.
CREATE TABLE capacity (
  sole boolean PRIMARY KEY DEFAULT true CHECK (sole),
  cores float8 NOT NULL,
  rgus float8 NOT NULL
);
INSERT INTO capacity (cores, rgus) VALUES (0, 0);

-- The record is an allot.v1.Account. The other columns repeat what accounts are searched by.
CREATE TABLE accounts (
  name text COLLATE "C" PRIMARY KEY,
  parent text COLLATE "C" NOT NULL,
  coordinators text[] NOT NULL,
  -- Whether a coordinator has set any of its terms.
  delegated boolean NOT NULL,
  -- A deleted account keeps its place, so that its usage still counts for those above it.
  deleted boolean NOT NULL,
  record bytea NOT NULL
);
CREATE INDEX accounts_by_parent ON accounts (parent);
INSERT INTO accounts VALUES ('root', '', '{}', false, false, '\x0a04'::bytea || 'root'::bytea);

-- The terms are an allot.v1.Terms.
CREATE TABLE members (
  account text COLLATE "C" NOT NULL,
  user_name text COLLATE "C" NOT NULL,
  is_default boolean NOT NULL,
  delegated boolean NOT NULL,
  terms bytea NOT NULL,
  PRIMARY KEY (account, user_name)
);
CREATE INDEX members_by_user ON members (user_name);
CREATE UNIQUE INDEX members_by_default ON members (user_name) WHERE is_default;
INSERT INTO members VALUES ('root', 'root', true, false, '');

-- The record is an allot.v1.Award.
CREATE TABLE awards (
  name text COLLATE "C" PRIMARY KEY,
  account text NOT NULL,
  start_date date NOT NULL,
  end_date date NOT NULL,
  record bytea NOT NULL
);
CREATE INDEX awards_by_account ON awards (account);

-- Quotas of awards that were changed or deleted after they began. Exports must take them back.
-- The file system is empty for the cloud.
CREATE TABLE former_quotas (account text, file_system text, PRIMARY KEY (account, file_system));

-- Rows are only ever added.
CREATE TABLE audit (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  millis bigint NOT NULL,
  actor text NOT NULL,
  action text NOT NULL,
  account text NOT NULL,
  subject text NOT NULL,
  detail text NOT NULL,
  reason text NOT NULL,
  -- An allot.v1.Identity.
  caller bytea NOT NULL
);
CREATE INDEX audit_by_account ON audit (account, id);
