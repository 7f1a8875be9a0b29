-- The ids of revoked tokens that would otherwise open this service. The scheduler has their records.
CREATE TABLE revoked_token (id text PRIMARY KEY);
