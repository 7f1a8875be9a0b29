-- What an agent keeps for the system, beyond memory_mib.
ALTER TABLE node ADD COLUMN reserved_mib bigint NOT NULL DEFAULT 0;
