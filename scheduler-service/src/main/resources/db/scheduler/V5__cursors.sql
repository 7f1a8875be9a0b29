-- Every reader of job_changes keeps its place in one table.
INSERT INTO notices (channel, last_change) SELECT 'profiles', last_change FROM profiles_learnt;
