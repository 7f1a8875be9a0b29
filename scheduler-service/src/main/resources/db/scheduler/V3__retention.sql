-- How far history has been removed. Whoever removes any first locks this row.
CREATE TABLE retention (
  -- The highest id that has been removed from job_changes. No new change gets one up to it.
  last_change bigint NOT NULL,
  -- When contents were last swept, and whether jobs have been removed since.
  swept_millis bigint NOT NULL,
  unswept boolean NOT NULL
);
INSERT INTO retention VALUES (0, 0, false);
