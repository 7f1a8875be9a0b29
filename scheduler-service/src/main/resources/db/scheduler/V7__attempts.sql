-- Each run after which a job went back to the queue. The record is the
-- allot.internal.v1.StoredJob as it was when that run had ended.
CREATE TABLE attempts (
  job_id bigint NOT NULL REFERENCES jobs ON DELETE CASCADE,
  attempt int NOT NULL,
  record bytea NOT NULL,
  PRIMARY KEY (job_id, attempt)
);

-- Each person that accounts have from the directory, by the directory's own id, which outlasts a
-- change of name.
CREATE TABLE directory_people (id text PRIMARY KEY, name text NOT NULL);

-- What investigators have been told, so that they are not told again too soon.
CREATE TABLE investigator_notices (subject text PRIMARY KEY, written_at timestamptz NOT NULL DEFAULT now());

-- The numbers of letters that tell of no change of a job.
CREATE SEQUENCE other_letters INCREMENT -1;
