SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA accounting;
CREATE SCHEMA nodes;
CREATE SCHEMA scheduler;
CREATE PROCEDURE nodes.after_restore()
    LANGUAGE sql
    SET search_path TO 'nodes'
    AS $$
  UPDATE lease SET expires_at = '-infinity',
    epoch = greatest(epoch + 1, (extract(epoch FROM now()) * 1000)::bigint);
$$;
CREATE PROCEDURE scheduler.after_restore(IN skipped_ids bigint DEFAULT 10000000)
    LANGUAGE sql
    SET search_path TO 'scheduler'
    AS $$
  UPDATE lease SET expires_at = '-infinity',
    epoch = greatest(epoch + 1, (extract(epoch FROM now()) * 1000)::bigint);
  UPDATE queue SET restored = true,
    spent_ids = greatest(spent_ids, (SELECT max(id) FROM jobs)) + skipped_ids;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE accounting.accounts (
    name text NOT NULL COLLATE pg_catalog."C",
    parent text NOT NULL COLLATE pg_catalog."C",
    coordinators text[] NOT NULL,
    delegated boolean NOT NULL,
    deleted boolean NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE accounting.audit (
    id bigint NOT NULL,
    millis bigint NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    account text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL,
    reason text NOT NULL,
    caller bytea NOT NULL
);
ALTER TABLE accounting.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME accounting.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE accounting.awards (
    name text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL,
    start_date date NOT NULL,
    end_date date NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE accounting.capacity (
    sole boolean DEFAULT true NOT NULL,
    cores double precision NOT NULL,
    rgus double precision NOT NULL,
    CONSTRAINT capacity_sole_check CHECK (sole)
);
CREATE TABLE accounting.daily_usage (
    account text NOT NULL,
    day date NOT NULL,
    user_name text NOT NULL,
    ranking text NOT NULL,
    charged double precision NOT NULL,
    refunded double precision NOT NULL,
    from_millis bigint NOT NULL,
    to_millis bigint NOT NULL
);
CREATE TABLE accounting.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE accounting.former_quotas (
    account text NOT NULL,
    file_system text NOT NULL
);
CREATE TABLE accounting.half_lives (
    from_millis bigint NOT NULL,
    millis bigint NOT NULL
);
CREATE TABLE accounting.ledger (
    job bigint NOT NULL,
    attempt integer NOT NULL,
    interval_number integer NOT NULL,
    user_name text NOT NULL,
    account text NOT NULL,
    partition_name text NOT NULL,
    cpus integer NOT NULL,
    memory_mib bigint NOT NULL,
    gpus integer NOT NULL,
    other_resources jsonb NOT NULL,
    from_millis bigint NOT NULL,
    to_millis bigint NOT NULL,
    sign integer NOT NULL,
    qos text NOT NULL,
    ranking text NOT NULL,
    equivalents double precision NOT NULL,
    usage_factor double precision NOT NULL,
    refunded boolean DEFAULT false NOT NULL,
    CONSTRAINT ledger_check CHECK ((to_millis >= from_millis)),
    CONSTRAINT ledger_ranking_check CHECK ((ranking = ANY (ARRAY['CPU'::text, 'GPU'::text]))),
    CONSTRAINT ledger_sign_check CHECK ((sign = ANY (ARRAY[1, '-1'::integer])))
);
CREATE TABLE accounting.members (
    account text NOT NULL COLLATE pg_catalog."C",
    user_name text NOT NULL COLLATE pg_catalog."C",
    is_default boolean NOT NULL,
    delegated boolean NOT NULL,
    terms bytea NOT NULL
);
CREATE TABLE accounting.programme (
    sole boolean DEFAULT true NOT NULL,
    version bigint NOT NULL,
    record bytea NOT NULL,
    CONSTRAINT programme_sole_check CHECK (sole)
);
CREATE TABLE accounting.recent_usage (
    account text NOT NULL,
    user_name text NOT NULL,
    ranking text NOT NULL,
    seconds double precision NOT NULL,
    at_millis bigint NOT NULL,
    since_millis bigint NOT NULL
);
CREATE TABLE accounting.refund_spans (
    refund bigint NOT NULL,
    account text NOT NULL,
    user_name text NOT NULL,
    ranking text NOT NULL,
    from_millis bigint NOT NULL,
    to_millis bigint NOT NULL,
    rate double precision NOT NULL
);
CREATE TABLE accounting.refunds (
    id bigint NOT NULL,
    request_id text,
    asked bytea NOT NULL,
    made bytea NOT NULL
);
ALTER TABLE accounting.refunds ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME accounting.refunds_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE nodes.enrolment (
    node text NOT NULL,
    id uuid NOT NULL,
    first_key bytea NOT NULL,
    signed_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE nodes.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE nodes.join_token (
    hash text NOT NULL,
    nodes text[] NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE nodes.lease (
    epoch bigint NOT NULL,
    holder uuid,
    expires_at timestamp with time zone NOT NULL,
    address text
);
CREATE TABLE nodes.managed_job (
    key text NOT NULL,
    manager text NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE nodes.managed_licence (
    manager text NOT NULL,
    features text[] NOT NULL
);
CREATE TABLE nodes.node (
    name text NOT NULL,
    driver text NOT NULL,
    identity text NOT NULL,
    boot text NOT NULL,
    cpus integer NOT NULL,
    sockets integer NOT NULL,
    cores_per_socket integer NOT NULL,
    threads_per_core integer NOT NULL,
    memory_mib bigint NOT NULL,
    bandwidth_mb bigint NOT NULL,
    cache_ways integer NOT NULL,
    cache_enforced boolean NOT NULL,
    gpu_types text[] NOT NULL,
    features text[] NOT NULL,
    weight integer NOT NULL,
    enforcement text NOT NULL,
    verdict text NOT NULL,
    drain_reason text,
    drain_user text,
    drain_millis bigint,
    drain_reboot boolean NOT NULL,
    CONSTRAINT node_check CHECK ((num_nulls(drain_reason, drain_user, drain_millis) = ANY (ARRAY[0, 3]))),
    CONSTRAINT node_verdict_check CHECK ((verdict = ANY (ARRAY['NONE'::text, 'TIMED_OUT'::text, 'FENCED'::text])))
);
CREATE TABLE nodes.pod_log (
    job bigint NOT NULL,
    attempt integer NOT NULL,
    saved_at timestamp with time zone NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE nodes.topology (
    record bytea NOT NULL
);
CREATE TABLE scheduler.access_version (
    version bigint NOT NULL
);
CREATE TABLE scheduler.accounts (
    sole boolean DEFAULT true NOT NULL,
    version bigint NOT NULL,
    record bytea NOT NULL,
    CONSTRAINT accounts_sole_check CHECK (sole)
);
CREATE TABLE scheduler.audit (
    id bigint NOT NULL,
    call text NOT NULL,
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
ALTER TABLE scheduler.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE scheduler.claims (
    kind text NOT NULL,
    name text NOT NULL,
    holder text NOT NULL,
    source text NOT NULL,
    members boolean NOT NULL
);
CREATE TABLE scheduler.commits (
    number bigint NOT NULL,
    millis bigint NOT NULL,
    job_ids bigint[] NOT NULL
);
CREATE TABLE scheduler.contents (
    hash text NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE scheduler.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE scheduler.grants (
    portal text NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE scheduler.job_changes (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    owner text NOT NULL,
    state text NOT NULL,
    attempt integer NOT NULL,
    millis bigint NOT NULL,
    exit_code integer,
    signal integer
);
CREATE TABLE scheduler.jobs (
    id bigint NOT NULL,
    owner text NOT NULL,
    request_id text NOT NULL,
    account text NOT NULL,
    partitions character varying[] NOT NULL,
    qos text NOT NULL,
    reservation text NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    submit_millis bigint NOT NULL,
    end_millis bigint,
    array_id bigint,
    array_index integer,
    record bytea NOT NULL
);
CREATE TABLE scheduler.lease (
    epoch bigint NOT NULL,
    holder uuid,
    expires_at timestamp with time zone NOT NULL,
    address text
);
CREATE TABLE scheduler.notices (
    channel text NOT NULL,
    last_change bigint NOT NULL
);
CREATE TABLE scheduler.outbox (
    id bigint NOT NULL,
    charge bytea NOT NULL
);
ALTER TABLE scheduler.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME scheduler.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE scheduler.policy (
    sole boolean DEFAULT true NOT NULL,
    record bytea NOT NULL,
    CONSTRAINT policy_sole_check CHECK (sole)
);
CREATE TABLE scheduler.profiles (
    owner text NOT NULL,
    program text NOT NULL COLLATE pg_catalog."C",
    tasks integer NOT NULL,
    cpus_per_task integer NOT NULL,
    asked_for boolean NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE scheduler.profiles_learnt (
    last_change bigint NOT NULL
);
CREATE TABLE scheduler.queue (
    spent_ids bigint NOT NULL,
    restored boolean NOT NULL
);
CREATE TABLE scheduler.retention (
    last_change bigint NOT NULL,
    swept_millis bigint NOT NULL,
    unswept boolean NOT NULL
);
CREATE TABLE scheduler.standings (
    name text NOT NULL,
    cutoff_millis bigint NOT NULL,
    disabled bytea
);
CREATE TABLE scheduler.tokens (
    id uuid NOT NULL,
    subject text NOT NULL,
    role text NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    kind text DEFAULT 'CREDENTIAL_KIND_API'::text NOT NULL,
    ancestors text[] DEFAULT '{}'::text[] NOT NULL,
    issued_millis bigint DEFAULT 0 NOT NULL,
    revoked_at timestamp with time zone
);
CREATE TABLE scheduler.users (
    name text NOT NULL COLLATE pg_catalog."C",
    record bytea NOT NULL
);
INSERT INTO accounting.accounts VALUES ('root', '', '{}', false, false, '\x0a04726f6f74');
INSERT INTO accounting.accounts VALUES ('science', 'root', '{}', false, false, '\x0a07736369656e63651204726f6f742a020864');
INSERT INTO accounting.accounts VALUES ('lab', 'science', '{ada}', false, false, '\x0a036c61621207736369656e63652a1a1a04686967681a066e6f726d616c22066e6f726d616c420208403203616461');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (1, 1798287897084, 'root', 'programme.update', '', '', 'halfLife: 604800s -> 1209600s; timeZone: UTC -> America/Toronto', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (2, 1798287897644, 'root', 'account.create', 'science', '', 'parent: root; terms.shares: 100', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (3, 1798287897764, 'root', 'account.create', 'lab', '', 'coordinators: [ada]; parent: science; terms.defaultQos: normal; terms.qos: [high, normal]; terms.total.cpus: 64', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (4, 1798287897878, 'root', 'member.create', 'lab', 'root', '', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (5, 1798287897991, 'root', 'member.create', 'lab', 'ada', 'isDefault: true; terms.shares: 3', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (6, 1798287898157, 'root', 'award.create', 'lab', 'radium', 'coreYears: 5; endDate: 2025-03-31; startDate: 2024-04-01; storage.project.bytes: 4096', '', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (7, 1798287898324, 'root', 'award.amend', 'lab', 'radium', 'amendments[0].date: none -> 2024-10-01; amendments[0].formerCoreYears: none -> 5; amendments[0].reason: none -> Appeal; coreYears: 5 -> 8', 'Appeal', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (8, 1798287900674, 'root', 'usage.refund', 'lab', 'root', 'coreHours: 0.000008888888889; id: 1; jobId: 2', 'Bad node', '\x0a04726f6f7410021802222463316533646432312d633062622d346561332d613938332d613436333266316533663137');
INSERT INTO accounting.awards VALUES ('radium', 'lab', '2024-04-01', '2025-03-31', '\x0a0672616469756d12036c61621a0a323032342d30342d3031220a323032352d30332d33312900000000000020404a0e0a0770726f6a65637412030880206a1d0a0a323032342d31302d3031110000000000001440220641707065616c');
INSERT INTO accounting.capacity VALUES (true, 8192, 0);
INSERT INTO accounting.daily_usage VALUES ('lab', '2026-12-26', 'root', 'CPU', 0.11399999999999999, 0.032, 1798287900228, 1798287900253);
INSERT INTO accounting.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"accounting"', NULL, 'allot', '2026-12-26 12:24:46.743825', 0, true);
INSERT INTO accounting.flyway_schema_history VALUES (1, '1', 'ledger', 'SQL', 'V1__ledger.sql', 2113392773, 'allot', '2026-12-26 12:24:46.893198', 80, true);
INSERT INTO accounting.flyway_schema_history VALUES (2, '2', 'accounts', 'SQL', 'V2__accounts.sql', 1081707018, 'allot', '2026-12-26 12:24:47.165882', 127, true);
INSERT INTO accounting.former_quotas VALUES ('lab', 'project');
INSERT INTO accounting.half_lives VALUES (1798287897084, 1209600000);
INSERT INTO accounting.ledger VALUES (1, 1, 1, 'root', 'lab', 'short', 1, 100, 0, '{}', 1798287900230, 1798287900250, 1, 'high', 'CPU', 2, 1, false);
INSERT INTO accounting.ledger VALUES (4, 1, 1, 'root', 'lab', 'batch', 1, 100, 0, '{}', 1798287900229, 1798287900247, 1, 'normal', 'CPU', 1, 1, false);
INSERT INTO accounting.ledger VALUES (5, 1, 1, 'root', 'lab', 'batch', 1, 100, 0, '{}', 1798287900229, 1798287900253, 1, 'normal', 'CPU', 1, 1, false);
INSERT INTO accounting.ledger VALUES (2, 1, 1, 'root', 'lab', 'batch', 2, 100, 0, '{}', 1798287900228, 1798287900244, 1, 'normal', 'CPU', 2, 1, true);
INSERT INTO accounting.members VALUES ('root', 'root', true, false, '\x');
INSERT INTO accounting.members VALUES ('lab', 'root', false, false, '\x');
INSERT INTO accounting.members VALUES ('lab', 'ada', true, false, '\x0803');
INSERT INTO accounting.programme VALUES (true, 8, '\x0a0f416d65726963612f546f726f6e746f12040880ea49');
INSERT INTO accounting.recent_usage VALUES ('lab', 'root', 'CPU', 0.08199999938226465, 1798287900253, 0);
INSERT INTO accounting.refund_spans VALUES (1, 'lab', 'root', 'CPU', 1798287900228, 1798287900244, 2);
INSERT INTO accounting.refunds OVERRIDING SYSTEM VALUE VALUES (1, NULL, '\x10024208426164206e6f6465', '\x10021a036c61622204726f6f7429b9791f962fa4e23e4208426164206e6f6465');
INSERT INTO nodes.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"nodes"', NULL, 'allot', '2026-12-26 12:24:48.020408', 0, true);
INSERT INTO nodes.flyway_schema_history VALUES (1, '1', 'inventory', 'SQL', 'V1__inventory.sql', -710059971, 'allot', '2026-12-26 12:24:48.117293', 83, true);
INSERT INTO nodes.flyway_schema_history VALUES (2, '2', 'certificates', 'SQL', 'V2__certificates.sql', 2032581856, 'allot', '2026-12-26 12:24:48.232579', 17, true);
INSERT INTO nodes.lease VALUES (1, 'a63d857d-d264-4b04-8aab-93e69c228784', '-infinity', '127.0.0.1:39333');
INSERT INTO nodes.node VALUES ('n1', 'agent', '140ea577-c5d3-4c5b-8d2a-def35f217b0b', '', 4096, 0, 0, 0, 512, 0, 0, false, '{}', '{}', 0, 'ENFORCEMENT_SAMPLED', 'NONE', NULL, NULL, NULL, false);
INSERT INTO nodes.node VALUES ('n2', 'agent', 'adbc54b3-ed50-49e8-ae6e-4d3312c46e4a', '', 4096, 0, 0, 0, 512, 0, 0, false, '{}', '{ib}', 5, 'ENFORCEMENT_SAMPLED', 'NONE', 'Bad fan', 'root', 1798287898845, false);
INSERT INTO nodes.topology VALUES ('\x0a100a0e0a046c65616612066e5b312d325d');
INSERT INTO scheduler.access_version VALUES (3);
INSERT INTO scheduler.accounts VALUES (true, 8, '\x0808120c089ce4bed90610c0c7d4da021a87030a0f416d65726963612f546f726f6e746f12040880ea491880202100000000000008402880f901320f0a046131303011000000000000104032140a09613130302d3430676211000000000000104032140a09613130302d3830676211333333333333134032160a0b613130305f31672e356762113d0ad7a3703de23f32170a0c613130305f32672e31306762113d0ad7a3703df23f32170a0c613130305f33672e3230676211000000000000004032170a0c613130305f34672e32306762116666666666660240320f0a046232303011cdcccccccc4c3540320f0a046831303011666666666666284032140a09683130302d3830676211666666666666284032170a0c683130305f31672e3130676211d7a3703d0ad7fb3f32170a0c683130305f32672e3230676211d7a3703d0ad70b4032170a0c683130305f33672e34306762116666666666661840320f0a047031303011000000000000f03f320f0a047631303011cdcccccccccc0440390000000000001040410000000000000000490000000000000000222f0a036c61621207736369656e63652a1a1a04686967681a066e6f726d616c22066e6f726d616c42020840320361646122060a04726f6f7422130a07736369656e63651204726f6f742a0208642a100a036c616212036164611801220208032a0b0a036c61621204726f6f742a0e0a04726f6f741204726f6f741801321d0a036c61621204726f6f74197e2af553f3fdb43f210000000000000000');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (1, 'd2465843-9ef7-48f5-bff5-9198b8425bed', 1798287897052, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'UpdateProgramme', '', 'programme={timeZone=... halfLife=1209600s} updateMask={paths=[time_zone,half_life]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (3, 'e0e88592-c7e2-4092-86e2-244296c11d30', 1798287897380, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateQos', 'high', 'qos={name=high rank={priority=10} perUser={runningJobs=8}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (5, 'c2ee6b23-59d1-4b16-b924-518548a7d344', 1798287897449, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreatePartition', 'short', 'partition={name=short nodes=n1 maxTime=3600s billing={cpu=2.0}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (7, '8300c780-67d7-496d-9464-b9aa763a3085', 1798287897504, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'UpdatePolicy', '', 'policy={licences=[{key=... value=4}] rules=[{name=guests match={users=[guest]} refuse=...}]} updateMask={paths=[licences,rules]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (9, '1658f3fe-7a2b-4174-9b3e-37a4b3cf1257', 1798287897571, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateReservation', 'repairs', 'reservation={name=repairs nodes=n2 startTime=2090-01-01T08:00:00Z duration=7200s maintenance=true}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (11, '9ba90141-b220-4b9a-99c9-178f30355149', 1798287897625, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateAccount', 'science', 'account={name=science terms={shares=100}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (13, 'fb29c07a-385b-447f-b3fd-a7b65db0c8b3', 1798287897744, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateAccount', 'lab', 'account={name=lab parent=science terms={qos=[normal,high] defaultQos=normal total={cpus=64}} coordinators=[ada]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (15, '0f476d6a-59fb-4f0e-aaa3-9d973e3a99e3', 1798287897856, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateMember', 'lab/root', 'member={account=lab user=root}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (17, '00210d65-df83-4def-9aba-e77c68dca18b', 1798287897963, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateMember', 'lab/ada', 'member={account=lab user=ada terms={shares=3}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (19, 'bd3571a7-7ea2-4f46-8f81-c5ea2639ba4a', 1798287898105, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateAward', 'radium/lab', 'award={name=radium account=lab startDate=2024-04-01 coreYears=5.0 storage=[{key=... value={bytes=4096}}]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (21, '312527a7-5078-4c43-b587-eb5fb2916fa5', 1798287898281, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'AmendAward', 'radium', 'name=radium date=2024-10-01 coreYears=8.0 reason=Appeal', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (23, 'cd5732d1-71b3-4bd6-852c-5ce362bc3222', 1798287898489, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateUser', 'ada', 'user={name=ada uid=1815 gid=1815 groups=[100]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (25, '596e28ea-86fe-4678-8de5-1c087136c057', 1798287898528, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'SetProfile', 'mg', 'profile={program=mg tasks=4 cpusPerTask=1 scales=[{scale=1 nodes=1 seconds=60.0}]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (27, '2f40212b-2aa9-44bb-93b3-c5e2b8e23f5b', 1798287898558, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'SetGrant', 'web', 'grant={portal=web users=[ada]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (29, '2d9b3335-0e3e-49e1-9eba-0f78777232df', 1798287898599, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'DisableUser', 'eve', 'name=eve reason=Left', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (31, '4f711782-8866-4b3e-bf3c-6080208cdbb5', 1798287898653, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'SetTopology', '', 'topology={tree={switches=[{name=leaf nodes=n[1-2]}]}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (33, 'f4232a8e-d301-4ddf-a902-a8f9e5a63b1b', 1798287898759, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'UpdateNode', 'n2', 'node={name=n2 features=[ib] weight=5} updateMask={paths=[features,weight]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (35, '068c4c18-f3fd-4f64-acfa-d1494ac0c1e1', 1798287898830, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'DrainNode', 'n2', 'name=n2 reason=Bad fan', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (37, 'dcb364da-a240-44ab-b704-04ba313d5a6e', 1798287898899, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'SetClaim', 'Partition/short', 'claim={kind=Partition name=short source=...}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (39, '9c51a094-ebb1-4b5c-817d-92272a0d18d3', 1798287898953, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateToken', 'cb55e760-1795-46a2-997c-043328ff7f04', 'subject=ada lifetime=300000000s', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (41, '3ada39bc-1faf-46f1-8d38-c2a0058e7fc1', 1798287899098, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateToken', 'e08e3cd1-c1a2-4f46-a785-427db1c617c1', 'subject=ada lifetime=300000000s', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (43, '2c4a19a7-2691-4e14-a122-c1d9e0d2ad6d', 1798287899214, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'RevokeToken', 'e08e3cd1-c1a2-4f46-a785-427db1c617c1', 'id=e08e3cd1-c1a2-4f46-a785-427db1c617c1', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (45, '0c90b291-e50c-4fe8-b89c-12ee48d6a124', 1798287899861, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CancelJob', '6', 'id=6', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (47, '2db61d75-b5e2-4f3d-8a0f-f02bb66e62c8', 1798287900657, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CreateRefund', '', 'refund={jobId=2 reason=Bad node}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (49, '611a97e5-4f4d-4dfd-91a9-db767612b2d2', 1798287901297, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', 'c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'CancelJob', '13_2', 'id=13_2', 'OK');
INSERT INTO scheduler.claims VALUES ('Partition', 'short', 'root', 'site.yaml', false);
INSERT INTO scheduler.commits VALUES (0, 0, '{}');
INSERT INTO scheduler.commits VALUES (1, 1798287897392, '{}');
INSERT INTO scheduler.commits VALUES (2, 1798287897460, '{}');
INSERT INTO scheduler.commits VALUES (3, 1798287897520, '{}');
INSERT INTO scheduler.commits VALUES (4, 1798287897581, '{}');
INSERT INTO scheduler.commits VALUES (5, 1798287899386, '{1}');
INSERT INTO scheduler.commits VALUES (6, 1798287899609, '{2}');
INSERT INTO scheduler.commits VALUES (7, 1798287899673, '{3,4,5}');
INSERT INTO scheduler.commits VALUES (8, 1798287899804, '{6}');
INSERT INTO scheduler.commits VALUES (9, 1798287899875, '{6}');
INSERT INTO scheduler.commits VALUES (10, 1798287900302, '{4,2}');
INSERT INTO scheduler.commits VALUES (11, 1798287900312, '{1,5}');
INSERT INTO scheduler.commits VALUES (12, 1798287900331, '{1}');
INSERT INTO scheduler.commits VALUES (13, 1798287900351, '{4,3,2,5}');
INSERT INTO scheduler.commits VALUES (14, 1798287900841, '{7}');
INSERT INTO scheduler.commits VALUES (15, 1798287900914, '{7}');
INSERT INTO scheduler.commits VALUES (16, 1798287900970, '{8}');
INSERT INTO scheduler.commits VALUES (17, 1798287901041, '{8}');
INSERT INTO scheduler.commits VALUES (18, 1798287901086, '{9}');
INSERT INTO scheduler.commits VALUES (19, 1798287901149, '{10}');
INSERT INTO scheduler.commits VALUES (20, 1798287901205, '{11}');
INSERT INTO scheduler.commits VALUES (21, 1798287901231, '{12}');
INSERT INTO scheduler.commits VALUES (22, 1798287901267, '{13}');
INSERT INTO scheduler.commits VALUES (23, 1798287901303, '{13}');
INSERT INTO scheduler.commits VALUES (24, 1798287901343, '{14}');
INSERT INTO scheduler.contents VALUES ('550a92146c64cf1d866bd9014bb4359594400166f99057940b4f572366bcc970', '\x23212f62696e2f73680a23534241544348202d4a20636f6d706c65746564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d712068696768202d4c206d61746c61623a32202d702073686f72740a747275650a');
INSERT INTO scheduler.contents VALUES ('b653364a11362676c7aba96050870b61021889ce3bc57bddc3eee0ea4e4c1faf', '\x18013012');
INSERT INTO scheduler.contents VALUES ('577ee50bcb63c71c69de3f66651582e4aba10e1535146fc5438399550fc90332', '\x23212f62696e2f73680a23534241544348202d4a206661696c6564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d632032202d2d636f6d6d656e743d7768790a6578697420350a');
INSERT INTO scheduler.contents VALUES ('980a17e05f3c99f69b5f4f904e36e5c0e7312077c6b89a6af827c27257a7bf1b', '\x23212f62696e2f73680a23534241544348202d4a206172726179202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d61727261793d302d310a747275650a');
INSERT INTO scheduler.contents VALUES ('9f2ea199a09a2069ed170e28517d9f7d53cf9647ef2aade31c6ccf997bd55664', '\x23212f62696e2f73680a23534241544348202d4a2063616e63656c6c6564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d686f6c640a747275650a');
INSERT INTO scheduler.contents VALUES ('b82c8dd61dfa343e8ddb415c7345b1b1b4ca120cbf900790f9f322ed09fe946c', '\x23212f62696e2f73680a23534241544348202d4a20756e7265706f72746564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d6e6f2d726571756575650a74726170202765786974203327205445524d3b20736c65657020363030202620776169740a');
INSERT INTO scheduler.contents VALUES ('e024dcf5284df655c5f834c928e31cd3ff49c32c127dfec590a47db454ba3af1', '\x23212f62696e2f73680a23534241544348202d4a20696e746572727570746564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d6e6f2d726571756575650a74726170202765786974203327205445524d3b20736c65657020363030202620776169740a');
INSERT INTO scheduler.contents VALUES ('3c30813caf77496d2bde84e2d7008501a3290ac7a9b00cb5c677de476734d08c', '\x23212f62696e2f73680a23534241544348202d4a20646570656e64656e74202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d642061667465726e6f746f6b3a370a747275650a');
INSERT INTO scheduler.contents VALUES ('fa74dca12cf0cae0113bbdb5cc454b0ef6f8853ff6708c87da21bd5585c8c583', '\x23212f62696e2f73680a23534241544348202d4a2070656e64696e67202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d626567696e3d323038392d30312d30315430303a30303a3030202d74203630202d2d6e6963653d350a747275650a');
INSERT INTO scheduler.contents VALUES ('cdb27392ffe036375581f96bbe845e031c1a8eb1d29bcb659a40966eebc6cfde', '\x23212f62696e2f73680a23534241544348202d4a2068656c64202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d686f6c64202d2d6578706f72743d434f44453d370a657869742024434f44450a');
INSERT INTO scheduler.contents VALUES ('cc97231c1fcc8357b46d44fb82e8c496dd31b5ebb68efb1d4da36dbd9f876e9a', '\x12090a04434f444512013718013012');
INSERT INTO scheduler.contents VALUES ('4c6438ee6534192c07ef2aa5dd16aee7c6716d3866bb65d51b05ca4e995d26ee', '\x23212f62696e2f73680a23534241544348202d4a20626c6f636b6564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d64206166746572616e793a31310a747275650a');
INSERT INTO scheduler.contents VALUES ('211f61501af3847b506bd397916bd986212429aa66b477d58bac2af4a91c09b4', '\x23212f62696e2f73680a23534241544348202d4a2068656c642d6172726179202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c202d2d686f6c64202d2d61727261793d302d383a3225320a747275650a');
INSERT INTO scheduler.contents VALUES ('7184e0cec6ad44dafeed115824fed0deca89d8cc39981b5229a7b0c38d30818b', '\x23212f62696e2f73680a23534241544348202d4a20756e636c61696d6564202d41206c6162202d2d6d656d3d313030202d6f202f6465762f6e756c6c200a6578697420340a');
INSERT INTO scheduler.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"scheduler"', NULL, 'allot', '2026-12-26 12:24:47.273613', 0, true);
INSERT INTO scheduler.flyway_schema_history VALUES (1, '1', 'jobs', 'SQL', 'V1__jobs.sql', 211805708, 'allot', '2026-12-26 12:24:47.333506', 105, true);
INSERT INTO scheduler.flyway_schema_history VALUES (2, '2', 'access', 'SQL', 'V2__access.sql', 751359489, 'allot', '2026-12-26 12:24:47.47557', 25, true);
INSERT INTO scheduler.flyway_schema_history VALUES (3, '3', 'retention', 'SQL', 'V3__retention.sql', -42430661, 'allot', '2026-12-26 12:24:47.516722', 3, true);
INSERT INTO scheduler.grants VALUES ('web', '\x0a037765621203616461');
INSERT INTO scheduler.job_changes VALUES (1, 1, 'root', 'PENDING', 0, 1798287899386, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (2, 1, 'root', 'RUNNING', 1, 1798287899386, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (3, 2, 'root', 'PENDING', 0, 1798287899609, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (4, 2, 'root', 'RUNNING', 1, 1798287899609, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (5, 3, 'root', 'PENDING', 0, 1798287899673, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (6, 4, 'root', 'RUNNING', 1, 1798287899673, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (7, 5, 'root', 'RUNNING', 1, 1798287899673, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (8, 3, 'root', 'RUNNING', 0, 1798287899673, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (9, 6, 'root', 'PENDING', 0, 1798287899804, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (10, 6, 'root', 'CANCELLED', 0, 1798287899875, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (11, 1, 'root', 'COMPLETED', 1, 1798287900331, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (12, 4, 'root', 'COMPLETED', 1, 1798287900351, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (13, 2, 'root', 'FAILED', 1, 1798287900351, 5, NULL);
INSERT INTO scheduler.job_changes VALUES (14, 5, 'root', 'COMPLETED', 1, 1798287900351, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (15, 3, 'root', 'COMPLETED', 0, 1798287900351, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (16, 7, 'root', 'PENDING', 0, 1798287900841, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (17, 7, 'root', 'RUNNING', 1, 1798287900841, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (18, 8, 'root', 'PENDING', 0, 1798287900970, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (19, 8, 'root', 'RUNNING', 1, 1798287900970, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (20, 9, 'root', 'PENDING', 0, 1798287901086, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (21, 10, 'root', 'PENDING', 0, 1798287901149, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (22, 11, 'root', 'PENDING', 0, 1798287901205, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (23, 12, 'root', 'PENDING', 0, 1798287901231, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (24, 13, 'root', 'PENDING', 0, 1798287901267, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (25, 14, 'root', 'PENDING', 0, 1798287901343, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (26, 14, 'root', 'RUNNING', 1, 1798287901343, NULL, NULL);
INSERT INTO scheduler.jobs VALUES (6, 'root', 'cancelled', 'lab', '{batch}', 'normal', '', 'cancelled', 'CANCELLED', 1798287899804, 1798287899875, NULL, NULL, '\x0806109cf9be92ab341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0963616e63656c6c65647a0963616e63656c6c6564820140396632656131393961303961323036396564313730653238353137643966376435336366393634376566326161646533316336636366393937626435353636348a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220943414e43454c4c45442a044e4f4e45420708e3f9be92ab344a04726f6f74');
INSERT INTO scheduler.jobs VALUES (7, 'root', 'unreported', 'lab', '{batch}', 'normal', '', 'unreported', 'RUNNING', 1798287900841, NULL, NULL, NULL, '\x080710a981bf92ab341ad4010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286462054e455645526a0a756e7265706f727465647a0a756e7265706f72746564820140623832633864643631646661333433653864646234313563373334356231623162346361313230636266393030373930663966333232656430396665393436638a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a400a056261746368120c0a026e3110011a0408011064222208e381bf92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28e381bf92ab3458a981bf92ab34');
INSERT INTO scheduler.jobs VALUES (8, 'root', 'interrupted', 'lab', '{batch}', 'normal', '', 'interrupted', 'RUNNING', 1798287900970, NULL, NULL, NULL, '\x080810aa82bf92ab341ad6010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286462054e455645526a0b696e7465727275707465647a0b696e746572727570746564820140653032346463663532383464663635356335663833346339323865333163643366663439633332633132376466656335393061343764623435346261336166318a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a400a056261746368120c0a026e3110011a0408011064222208e282bf92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28e282bf92ab3458aa82bf92ab34');
INSERT INTO scheduler.jobs VALUES (9, 'root', 'dependent', 'lab', '{batch}', 'normal', '', 'dependent', 'PENDING', 1798287901086, NULL, NULL, NULL, '\x0809109e83bf92ab341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a09646570656e64656e747a09646570656e64656e74820140336333303831336361663737343936643262646538346532643730303835303161333239306163376139623030636235633637376465343736373334643038638a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e4562180a160a0c41465445525f4e4f545f4f4b10072a044f50454e');
INSERT INTO scheduler.jobs VALUES (1, 'root', 'completed', 'lab', '{short}', 'high', '', 'completed', 'COMPLETED', 1798287899386, 1798287900250, NULL, NULL, '\x080110faf5be92ab341ae7010a04726f6f7412036c61621a0573686f7274220468696768320e28647a0a0a066d61746c6162100238901c620d49465f4b4e4f574e5f444541446a09636f6d706c657465647a09636f6d706c65746564820140353530613932313436633634636631643836366264393031346262343335393539343430303136366639393035373934306234663537323336366263633937308a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a450a0573686f7274120c0a026e3110011a040801106418901c222208c6fcbe92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28dafcbe92ab343001421e08dafcbe92ab34200032130a0510e08ea833120510909fed501880e0ba0158faf5be92ab34');
INSERT INTO scheduler.jobs VALUES (4, 'root', '', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798287899673, 1798287900247, 3, 0, '\x08041099f8be92ab341acb010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a420a056261746368120c0a026e3110011a0408011064222208c5fcbe92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28d7fcbe92ab343001421908d7fcbe92ab342000320e0a0510b094ee011200188080ad015899f8be92ab3472090a0133180228013001');
INSERT INTO scheduler.jobs VALUES (3, 'root', 'array', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798287899673, 1798287900351, NULL, NULL, '\x08031099f8be92ab341ad2010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0561727261797a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e45420908bffdbe92ab3420005899f8be92ab346a1c0a0410011801320d0a09434f4d504c4554454410023899f8be92ab34');
INSERT INTO scheduler.jobs VALUES (2, 'root', 'failed', 'lab', '{batch}', 'normal', '', 'failed', 'FAILED', 1798287899609, 1798287900244, NULL, NULL, '\x080210d9f7be92ab341adb010a04726f6f7412036c61621a05626174636822066e6f726d616c320420022864620d49465f4b4e4f574e5f444541446a066661696c656472037768797a066661696c6564820140353737656535306263623633633731633639646533663636363531353832653461626131306531353335313436666335343338333939353530666339303333328a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c22064641494c45442a044e4f4e4530013a420a056261746368120c0a026e3110011a0408021064222208c4fcbe92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28d4fcbe92ab343001424f08d4fcbe92ab34120f4e6f6e5a65726f45786974436f64651a20546865207363726970742065786974656420776974682073746174757320352e200532110a041088c87212041088c8721880e0970158d9f7be92ab34');
INSERT INTO scheduler.jobs VALUES (5, 'root', '', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798287899673, 1798287900253, 3, 1, '\x08051099f8be92ab341acb010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a420a056261746368120c0a026e3110011a0408011064222208c5fcbe92ab3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28ddfcbe92ab343001421908ddfcbe92ab342000320e0a0510d0c8e70112001880a0a7015899f8be92ab34720b0a01331001180228013001');
INSERT INTO scheduler.jobs VALUES (10, 'root', 'pending', 'lab', '{batch}', 'normal', '', 'pending', 'PENDING', 1798287901149, NULL, NULL, NULL, '\x080a10dd83bf92ab341ae2010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286438901c4080f8e8eea56d5805620d49465f4b4e4f574e5f444541446a0770656e64696e677a0770656e64696e67820140666137346463613132636630636165303131336262646235636334353462306566366638383533666636373038633837646132316264353538356338633538338a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e45');
INSERT INTO scheduler.jobs VALUES (11, 'root', 'held', 'lab', '{batch}', 'normal', '', 'held', 'PENDING', 1798287901205, NULL, NULL, NULL, '\x080b109584bf92ab341ad0010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0468656c647a0468656c64820140636462323733393266666530333633373535383166393662626538343565303331633161386562316432396263623635396134303936366565626336636664658a01406363393732333163316663633833353762343664343466623832653863343936646433316235656262363865666231643464613336646264396638373665396192010e0a012f12092f6465762f6e756c6c220750454e44494e472a0455534552');
INSERT INTO scheduler.jobs VALUES (12, 'root', 'blocked', 'lab', '{batch}', 'normal', '', 'blocked', 'PENDING', 1798287901231, NULL, NULL, NULL, '\x080c10af84bf92ab341ad6010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a07626c6f636b65647a07626c6f636b6564820140346336343338656536353334313932633037656632616135646431366165653763363731366433383636626236356435316230356361346539393564323665658a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e4562150a130a0941465445525f414e59100b2a044f50454e');
INSERT INTO scheduler.jobs VALUES (13, 'root', 'held-array', 'lab', '{batch}', 'normal', '', 'held-array', 'PENDING', 1798287901267, NULL, NULL, NULL, '\x080d10d384bf92ab341adc010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0a68656c642d61727261797a0a68656c642d6172726179820140323131663631353031616633383437623530366264333937393136626439383632313234323961613636623437376435386261633261663461393163303962348a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a04555345526a1c0a041008180210021a0218021a060804100818022206080210021801');
INSERT INTO scheduler.jobs VALUES (14, 'root', 'unclaimed', 'lab', '{batch}', 'normal', '', 'unclaimed', 'RUNNING', 1798287901343, NULL, NULL, NULL, '\x080e109f85bf92ab341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a09756e636c61696d65647a09756e636c61696d6564820140373138346530636563366164343464616665656431313538323466656430646563613839643863633339393831623532323961376230633338643330383138628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a250a056261746368120c0a026e3110011a04080110642207089f85bf92ab34289f85bf92ab34589f85bf92ab34');
INSERT INTO scheduler.lease VALUES (1, 'f100f627-1daf-42fc-b523-a63caafcf181', '-infinity', '127.0.0.1:42297');
INSERT INTO scheduler.policy VALUES (true, '\x0804120e0a0562617463681203414c4c1801121b0a0573686f727412026e312a0308901c62090900000000000000401a0e0a04686967681a02080a3a0230081a0a0a066e6f726d616c1001221c0a077265706169727312026e321a060880c3e08d0e220308a03840012a2b220a0a066d61746c616210042a1d0a0667756573747312070a0567756573742a0a41736b2066697273742e');
INSERT INTO scheduler.profiles VALUES ('root', 'mg', 4, 1, true, '2026-12-26 12:24:58.538324+00', '\x0a04726f6f7412026d67180420012a0d08011001190000000000004e40');
INSERT INTO scheduler.profiles_learnt VALUES (26);
INSERT INTO scheduler.queue VALUES (0, false);
INSERT INTO scheduler.retention VALUES (0, 0, false);
INSERT INTO scheduler.standings VALUES ('eve', 1798287898611, '\x0a0365766512044c6566741a04726f6f74220c089ae4bed9061080b9efa202');
INSERT INTO scheduler.tokens VALUES ('c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17', 'root', 'ROLE_ADMINISTRATOR', '', '2026-12-26 12:24:54.627+00', '2036-12-23 12:24:54+00', 'CREDENTIAL_KIND_EMERGENCY', '{}', 1798287894627, NULL);
INSERT INTO scheduler.tokens VALUES ('cb55e760-1795-46a2-997c-043328ff7f04', 'ada', 'ROLE_USER', 'root', '2026-12-26 12:24:58.973+00', '2036-06-28 17:44:58+00', 'CREDENTIAL_KIND_API', '{c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17}', 1798287898973, NULL);
INSERT INTO scheduler.tokens VALUES ('e08e3cd1-c1a2-4f46-a785-427db1c617c1', 'ada', 'ROLE_USER', 'root', '2026-12-26 12:24:59.105+00', '2036-06-28 17:44:59+00', 'CREDENTIAL_KIND_API', '{c1e3dd21-c0bb-4ea3-a983-a4632f1e3f17}', 1798287899105, '2026-12-26 12:24:59.235078+00');
INSERT INTO scheduler.users VALUES ('ada', '\x0a0361646110970e18970e220164');
SELECT pg_catalog.setval('accounting.audit_id_seq', 8, true);
SELECT pg_catalog.setval('accounting.refunds_id_seq', 1, true);
SELECT pg_catalog.setval('scheduler.audit_id_seq', 50, true);
SELECT pg_catalog.setval('scheduler.outbox_id_seq', 4, true);
ALTER TABLE ONLY accounting.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY accounting.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY accounting.awards
    ADD CONSTRAINT awards_pkey PRIMARY KEY (name);
ALTER TABLE ONLY accounting.capacity
    ADD CONSTRAINT capacity_pkey PRIMARY KEY (sole);
ALTER TABLE ONLY accounting.daily_usage
    ADD CONSTRAINT daily_usage_pkey PRIMARY KEY (account, day, user_name, ranking);
ALTER TABLE ONLY accounting.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY accounting.former_quotas
    ADD CONSTRAINT former_quotas_pkey PRIMARY KEY (account, file_system);
ALTER TABLE ONLY accounting.half_lives
    ADD CONSTRAINT half_lives_pkey PRIMARY KEY (from_millis);
ALTER TABLE ONLY accounting.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (job, attempt, interval_number);
ALTER TABLE ONLY accounting.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (account, user_name);
ALTER TABLE ONLY accounting.programme
    ADD CONSTRAINT programme_pkey PRIMARY KEY (sole);
ALTER TABLE ONLY accounting.recent_usage
    ADD CONSTRAINT recent_usage_pkey PRIMARY KEY (account, user_name, ranking);
ALTER TABLE ONLY accounting.refunds
    ADD CONSTRAINT refunds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY accounting.refunds
    ADD CONSTRAINT refunds_request_id_key UNIQUE (request_id);
ALTER TABLE ONLY nodes.enrolment
    ADD CONSTRAINT enrolment_pkey PRIMARY KEY (node);
ALTER TABLE ONLY nodes.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY nodes.join_token
    ADD CONSTRAINT join_token_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY nodes.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY nodes.managed_job
    ADD CONSTRAINT managed_job_pkey PRIMARY KEY (key);
ALTER TABLE ONLY nodes.managed_licence
    ADD CONSTRAINT managed_licence_pkey PRIMARY KEY (manager);
ALTER TABLE ONLY nodes.node
    ADD CONSTRAINT node_pkey PRIMARY KEY (name);
ALTER TABLE ONLY nodes.pod_log
    ADD CONSTRAINT pod_log_pkey PRIMARY KEY (job, attempt);
ALTER TABLE ONLY scheduler.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (sole);
ALTER TABLE ONLY scheduler.audit
    ADD CONSTRAINT audit_call_key UNIQUE (call);
ALTER TABLE ONLY scheduler.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (kind, name);
ALTER TABLE ONLY scheduler.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (number);
ALTER TABLE ONLY scheduler.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY scheduler.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY scheduler.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (portal);
ALTER TABLE ONLY scheduler.job_changes
    ADD CONSTRAINT job_changes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY scheduler.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (channel);
ALTER TABLE ONLY scheduler.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.policy
    ADD CONSTRAINT policy_pkey PRIMARY KEY (sole);
ALTER TABLE ONLY scheduler.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (owner, program, tasks, cpus_per_task);
ALTER TABLE ONLY scheduler.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY scheduler.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY scheduler.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (name);
CREATE INDEX accounts_by_parent ON accounting.accounts USING btree (parent);
CREATE INDEX audit_by_account ON accounting.audit USING btree (account, id);
CREATE INDEX awards_by_account ON accounting.awards USING btree (account);
CREATE INDEX daily_usage_by_day ON accounting.daily_usage USING btree (day);
CREATE INDEX flyway_schema_history_s_idx ON accounting.flyway_schema_history USING btree (success);
CREATE INDEX ledger_by_account ON accounting.ledger USING btree (account, to_millis);
CREATE INDEX ledger_by_user ON accounting.ledger USING btree (user_name, to_millis);
CREATE UNIQUE INDEX members_by_default ON accounting.members USING btree (user_name) WHERE is_default;
CREATE INDEX members_by_user ON accounting.members USING btree (user_name);
CREATE INDEX flyway_schema_history_s_idx ON nodes.flyway_schema_history USING btree (success);
CREATE INDEX pod_log_by_age ON nodes.pod_log USING btree (saved_at);
CREATE INDEX audit_by_actor ON scheduler.audit USING btree (actor, id);
CREATE INDEX audit_by_portal ON scheduler.audit USING btree (portal, id) WHERE (portal <> ''::text);
CREATE INDEX audit_by_target ON scheduler.audit USING btree (target, id);
CREATE INDEX audit_by_time ON scheduler.audit USING btree (millis);
CREATE INDEX flyway_schema_history_s_idx ON scheduler.flyway_schema_history USING btree (success);
CREATE INDEX job_changes_by_job ON scheduler.job_changes USING btree (job_id, id);
CREATE INDEX jobs_by_end ON scheduler.jobs USING btree (end_millis);
CREATE INDEX jobs_by_owner ON scheduler.jobs USING btree (owner, id);
CREATE UNIQUE INDEX jobs_by_request ON scheduler.jobs USING btree (owner, request_id) WHERE (request_id <> ''::text);
CREATE UNIQUE INDEX jobs_by_task ON scheduler.jobs USING btree (array_id, array_index) WHERE (array_id IS NOT NULL);
CREATE INDEX tokens_by_ancestor ON scheduler.tokens USING gin (ancestors);
CREATE INDEX tokens_by_subject ON scheduler.tokens USING btree (subject, id);
ALTER TABLE ONLY accounting.refund_spans
    ADD CONSTRAINT refund_spans_refund_fkey FOREIGN KEY (refund) REFERENCES accounting.refunds(id);
