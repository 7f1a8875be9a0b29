-- What a job's last run used over time, as an allot.v1.Activity. It goes when the job does.
CREATE TABLE activity (
  job_id bigint PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
  attempt int NOT NULL,
  record bytea NOT NULL
);
