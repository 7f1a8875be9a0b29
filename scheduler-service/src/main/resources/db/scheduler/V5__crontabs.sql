-- The record is an allot.v1.Crontab without its text, which is read only when its owner asks.
CREATE TABLE crontabs (
  owner text PRIMARY KEY,
  text text NOT NULL,
  record bytea NOT NULL
);
