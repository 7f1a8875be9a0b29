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
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (1, 1798617133769, 'root', 'programme.update', '', '', 'halfLife: 604800s -> 1209600s; timeZone: UTC -> America/Toronto', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (2, 1798617134111, 'root', 'account.create', 'science', '', 'parent: root; terms.shares: 100', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (3, 1798617134174, 'root', 'account.create', 'lab', '', 'coordinators: [ada]; parent: science; terms.defaultQos: normal; terms.qos: [high, normal]; terms.total.cpus: 64', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (4, 1798617134227, 'root', 'member.create', 'lab', 'root', '', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (5, 1798617134277, 'root', 'member.create', 'lab', 'ada', 'isDefault: true; terms.shares: 3', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (6, 1798617134325, 'root', 'award.create', 'lab', 'radium', 'coreYears: 5; endDate: 2025-03-31; startDate: 2024-04-01; storage.project.bytes: 4096', '', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (7, 1798617134387, 'root', 'award.amend', 'lab', 'radium', 'amendments[0].date: none -> 2024-10-01; amendments[0].formerCoreYears: none -> 5; amendments[0].reason: none -> Appeal; coreYears: 5 -> 8', 'Appeal', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.audit OVERRIDING SYSTEM VALUE VALUES (8, 1798617135546, 'root', 'usage.refund', 'lab', 'root', 'coreHours: 0.000004444444444; id: 1; jobId: 2', 'Bad node', '\x0a04726f6f7410021802222438336133343266352d353531332d346536372d383934382d386262656532323634633331');
INSERT INTO accounting.awards VALUES ('radium', 'lab', '2024-04-01', '2025-03-31', '\x0a0672616469756d12036c61621a0a323032342d30342d3031220a323032352d30332d33312900000000000020404a0e0a0770726f6a65637412030880206a1d0a0a323032342d31302d3031110000000000001440220641707065616c');
INSERT INTO accounting.capacity VALUES (true, 8192, 0);
INSERT INTO accounting.daily_usage VALUES ('lab', '2026-12-30', 'root', 'CPU', 0.027, 0.016, 1798617135132, 1798617135140);
INSERT INTO accounting.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"accounting"', NULL, 'allot', '2026-12-30 07:52:11.139641', 0, true);
INSERT INTO accounting.flyway_schema_history VALUES (1, '1', 'ledger', 'SQL', 'V1__ledger.sql', 2113392773, 'allot', '2026-12-30 07:52:11.160879', 187, true);
INSERT INTO accounting.flyway_schema_history VALUES (2, '2', 'accounts', 'SQL', 'V2__accounts.sql', 1081707018, 'allot', '2026-12-30 07:52:11.391301', 64, true);
INSERT INTO accounting.former_quotas VALUES ('lab', 'project');
INSERT INTO accounting.half_lives VALUES (1798617133769, 1209600000);
INSERT INTO accounting.ledger VALUES (4, 1, 1, 'root', 'lab', 'batch', 1, 100, 0, '{}', 1798617135132, 1798617135136, 1, 'normal', 'CPU', 1, 1, false);
INSERT INTO accounting.ledger VALUES (5, 1, 1, 'root', 'lab', 'batch', 1, 100, 0, '{}', 1798617135132, 1798617135135, 1, 'normal', 'CPU', 1, 1, false);
INSERT INTO accounting.ledger VALUES (1, 1, 1, 'root', 'lab', 'short', 1, 100, 0, '{}', 1798617135133, 1798617135135, 1, 'high', 'CPU', 2, 1, false);
INSERT INTO accounting.ledger VALUES (2, 1, 1, 'root', 'lab', 'batch', 2, 100, 0, '{}', 1798617135132, 1798617135140, 1, 'normal', 'CPU', 2, 1, true);
INSERT INTO accounting.members VALUES ('root', 'root', true, false, '\x');
INSERT INTO accounting.members VALUES ('lab', 'root', false, false, '\x');
INSERT INTO accounting.members VALUES ('lab', 'ada', true, false, '\x0803');
INSERT INTO accounting.programme VALUES (true, 8, '\x0a0f416d65726963612f546f726f6e746f12040880ea49');
INSERT INTO accounting.recent_usage VALUES ('lab', 'root', 'CPU', 0.010999999961319916, 1798617135140, 0);
INSERT INTO accounting.refund_spans VALUES (1, 'lab', 'root', 'CPU', 1798617135132, 1798617135140, 2);
INSERT INTO accounting.refunds OVERRIDING SYSTEM VALUE VALUES (1, NULL, '\x10024208426164206e6f6465', '\x10021a036c61622204726f6f7429b9791f962fa4d23e4208426164206e6f6465');
INSERT INTO nodes.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"nodes"', NULL, 'allot', '2026-12-30 07:52:11.676673', 0, true);
INSERT INTO nodes.flyway_schema_history VALUES (1, '1', 'inventory', 'SQL', 'V1__inventory.sql', -710059971, 'allot', '2026-12-30 07:52:11.719228', 16, true);
INSERT INTO nodes.flyway_schema_history VALUES (2, '2', 'certificates', 'SQL', 'V2__certificates.sql', 2032581856, 'allot', '2026-12-30 07:52:11.754823', 8, true);
INSERT INTO nodes.lease VALUES (1, '527df915-747a-440e-8926-b13e3d4d8fe6', '-infinity', '127.0.0.1:35089');
INSERT INTO nodes.node VALUES ('n1', 'agent', '0dff3d67-7cf0-45b3-8be4-290f1156f889', '', 4096, 0, 0, 0, 512, 0, 0, false, '{}', '{}', 0, 'ENFORCEMENT_SAMPLED', 'NONE', NULL, NULL, NULL, false);
INSERT INTO nodes.node VALUES ('n2', 'agent', '4ac6395c-2ff6-4e6f-a2c3-532689838d5e', '', 4096, 0, 0, 0, 512, 0, 0, false, '{}', '{ib}', 5, 'ENFORCEMENT_SAMPLED', 'NONE', 'Bad fan', 'root', 1798617134549, false);
INSERT INTO nodes.topology VALUES ('\x0a100a0e0a046c65616612066e5b312d325d');
INSERT INTO scheduler.access_version VALUES (3);
INSERT INTO scheduler.accounts VALUES (true, 8, '\x0808120c08aff0d2d9061080e1fd8b021a87030a0f416d65726963612f546f726f6e746f12040880ea491880202100000000000008402880f901320f0a046131303011000000000000104032140a09613130302d3430676211000000000000104032140a09613130302d3830676211333333333333134032160a0b613130305f31672e356762113d0ad7a3703de23f32170a0c613130305f32672e31306762113d0ad7a3703df23f32170a0c613130305f33672e3230676211000000000000004032170a0c613130305f34672e32306762116666666666660240320f0a046232303011cdcccccccc4c3540320f0a046831303011666666666666284032140a09683130302d3830676211666666666666284032170a0c683130305f31672e3130676211d7a3703d0ad7fb3f32170a0c683130305f32672e3230676211d7a3703d0ad70b4032170a0c683130305f33672e34306762116666666666661840320f0a047031303011000000000000f03f320f0a047631303011cdcccccccccc0440390000000000001040410000000000000000490000000000000000222f0a036c61621207736369656e63652a1a1a04686967681a066e6f726d616c22066e6f726d616c42020840320361646122060a04726f6f7422130a07736369656e63651204726f6f742a0208642a100a036c616212036164611801220208032a0b0a036c61621204726f6f742a0e0a04726f6f741204726f6f741801321d0a036c61621204726f6f74191a1052a52a87863f210000000000000000');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (1, '6e62915c-8b52-4d34-8f44-929fb45d6860', 1798617133699, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'UpdateProgramme', '', 'programme={timeZone=... halfLife=1209600s} updateMask={paths=[time_zone,half_life]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (3, 'a0ba28db-10a5-44e1-b1ed-4b447eba9b07', 1798617133976, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateQos', 'high', 'qos={name=high rank={priority=10} perUser={runningJobs=8}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (5, 'e16a6c70-2e3e-4d5f-aee3-9b1339dfb0cd', 1798617134015, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreatePartition', 'short', 'partition={name=short nodes=n1 maxTime=3600s billing={cpu=2.0}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (7, 'ce9348db-3db4-4a13-a9e6-ab38a7ad1cd4', 1798617134043, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'UpdatePolicy', '', 'policy={licences=[{key=... value=4}] rules=[{name=guests match={users=[guest]} refuse=...}]} updateMask={paths=[licences,rules]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (9, '74d661c7-7dce-4490-a627-a9245c0e13f4', 1798617134078, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateReservation', 'repairs', 'reservation={name=repairs nodes=n2 startTime=2090-01-01T08:00:00Z duration=7200s maintenance=true}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (11, '1c2bc9a6-6a1e-4b2f-8633-9eab3631d985', 1798617134099, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateAccount', 'science', 'account={name=science terms={shares=100}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (13, 'a4ceb1ca-8f6c-43ec-9d24-b3549e130a45', 1798617134165, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateAccount', 'lab', 'account={name=lab parent=science terms={qos=[normal,high] defaultQos=normal total={cpus=64}} coordinators=[ada]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (15, '99da9fca-5abd-401e-87ac-7742fd6cf4b2', 1798617134218, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateMember', 'lab/root', 'member={account=lab user=root}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (17, 'd02992b1-4083-4744-9e09-eb249983157d', 1798617134270, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateMember', 'lab/ada', 'member={account=lab user=ada terms={shares=3}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (19, '29e69bc3-3650-441c-81f1-5b5e74048e02', 1798617134316, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateAward', 'radium/lab', 'award={name=radium account=lab startDate=2024-04-01 coreYears=5.0 storage=[{key=... value={bytes=4096}}]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (21, 'e040e52b-0a28-4d80-a61f-546d5ca15445', 1798617134379, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'AmendAward', 'radium', 'name=radium date=2024-10-01 coreYears=8.0 reason=Appeal', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (23, '86383c87-2a11-47e6-a433-ff9170b7e1e4', 1798617134424, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateUser', 'ada', 'user={name=ada uid=1815 gid=1815 groups=[100]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (25, '416fff32-25fa-459d-9b5b-524885d1d4cc', 1798617134439, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'SetProfile', 'mg', 'profile={program=mg tasks=4 cpusPerTask=1 scales=[{scale=1 nodes=1 seconds=60.0}]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (27, '921248bb-0561-4947-ae2f-95cf2adc6181', 1798617134456, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'SetGrant', 'web', 'grant={portal=web users=[ada]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (29, 'ca9a0c78-3f0c-4a2e-945b-32c5b5570bc4', 1798617134473, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'DisableUser', 'eve', 'name=eve reason=Left', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (31, '849f9f5a-ba48-4cff-8978-b5aff87da610', 1798617134494, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'SetTopology', '', 'topology={tree={switches=[{name=leaf nodes=n[1-2]}]}}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (33, 'e5eddcaa-ea26-498a-9d5a-735cd3f9b7b7', 1798617134520, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'UpdateNode', 'n2', 'node={name=n2 features=[ib] weight=5} updateMask={paths=[features,weight]}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (35, '04a43912-15be-42d9-a04b-e73abec37b51', 1798617134543, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'DrainNode', 'n2', 'name=n2 reason=Bad fan', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (37, 'e611add9-4ab9-4db2-bc89-9d7c5f35ce25', 1798617134563, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'SetClaim', 'Partition/short', 'claim={kind=Partition name=short source=...}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (39, '1a83429d-93e5-4b7f-8dcc-e9487e55588c', 1798617134572, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateToken', '3cda5570-21ae-461e-bc67-3e9d8574995c', 'subject=ada lifetime=300000000s', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (41, '78571b62-9e63-44e1-a2f2-f76013378ff4', 1798617134614, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateToken', 'a574754c-91fe-4605-9129-0ea449576860', 'subject=ada lifetime=300000000s', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (43, 'fb3d4217-73e9-4561-b3dc-4f7b888a72d2', 1798617134637, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'RevokeToken', 'a574754c-91fe-4605-9129-0ea449576860', 'id=a574754c-91fe-4605-9129-0ea449576860', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (45, '2b01d77a-fa98-432b-8641-7cf092e152dc', 1798617135033, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CancelJob', '6', 'id=6', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (47, 'bca50b8b-46b1-4bcb-94aa-29d5e5567b7e', 1798617135541, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CreateRefund', '', 'refund={jobId=2 reason=Bad node}', 'OK');
INSERT INTO scheduler.audit OVERRIDING SYSTEM VALUE VALUES (49, '10a7ae06-835a-462e-8e06-7f4cff174fc0', 1798617135802, 'root', 'ROLE_ADMINISTRATOR', '', 'CREDENTIAL_KIND_EMERGENCY', '83a342f5-5513-4e67-8948-8bbee2264c31', 'CancelJob', '13_2', 'id=13_2', 'OK');
INSERT INTO scheduler.claims VALUES ('Partition', 'short', 'root', 'site.yaml', false);
INSERT INTO scheduler.commits VALUES (0, 0, '{}');
INSERT INTO scheduler.commits VALUES (1, 1798617133984, '{}');
INSERT INTO scheduler.commits VALUES (2, 1798617134022, '{}');
INSERT INTO scheduler.commits VALUES (3, 1798617134054, '{}');
INSERT INTO scheduler.commits VALUES (4, 1798617134084, '{}');
INSERT INTO scheduler.commits VALUES (5, 1798617134723, '{1}');
INSERT INTO scheduler.commits VALUES (6, 1798617134920, '{2}');
INSERT INTO scheduler.commits VALUES (7, 1798617134955, '{3,4,5}');
INSERT INTO scheduler.commits VALUES (8, 1798617135007, '{6}');
INSERT INTO scheduler.commits VALUES (9, 1798617135037, '{6}');
INSERT INTO scheduler.commits VALUES (10, 1798617135147, '{2}');
INSERT INTO scheduler.commits VALUES (11, 1798617135152, '{4,5}');
INSERT INTO scheduler.commits VALUES (12, 1798617135155, '{4,3,1}');
INSERT INTO scheduler.commits VALUES (13, 1798617135162, '{2,5,3,1}');
INSERT INTO scheduler.commits VALUES (14, 1798617135588, '{7}');
INSERT INTO scheduler.commits VALUES (15, 1798617135613, '{7}');
INSERT INTO scheduler.commits VALUES (16, 1798617135665, '{8}');
INSERT INTO scheduler.commits VALUES (17, 1798617135682, '{8}');
INSERT INTO scheduler.commits VALUES (18, 1798617135740, '{9}');
INSERT INTO scheduler.commits VALUES (19, 1798617135760, '{10}');
INSERT INTO scheduler.commits VALUES (20, 1798617135771, '{11}');
INSERT INTO scheduler.commits VALUES (21, 1798617135783, '{12}');
INSERT INTO scheduler.commits VALUES (22, 1798617135794, '{13}');
INSERT INTO scheduler.commits VALUES (23, 1798617135803, '{13}');
INSERT INTO scheduler.commits VALUES (24, 1798617135825, '{14}');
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
INSERT INTO scheduler.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"scheduler"', NULL, 'allot', '2026-12-30 07:52:11.190295', 0, true);
INSERT INTO scheduler.flyway_schema_history VALUES (1, '1', 'jobs', 'SQL', 'V1__jobs.sql', 211805708, 'allot', '2026-12-30 07:52:11.386622', 109, true);
INSERT INTO scheduler.flyway_schema_history VALUES (2, '2', 'access', 'SQL', 'V2__access.sql', 751359489, 'allot', '2026-12-30 07:52:11.525063', 40, true);
INSERT INTO scheduler.flyway_schema_history VALUES (3, '3', 'retention', 'SQL', 'V3__retention.sql', -42430661, 'allot', '2026-12-30 07:52:11.584566', 4, true);
INSERT INTO scheduler.grants VALUES ('web', '\x0a037765621203616461');
INSERT INTO scheduler.job_changes VALUES (1, 1, 'root', 'PENDING', 0, 1798617134723, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (2, 1, 'root', 'RUNNING', 1, 1798617134723, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (3, 2, 'root', 'PENDING', 0, 1798617134920, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (4, 2, 'root', 'RUNNING', 1, 1798617134920, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (5, 3, 'root', 'PENDING', 0, 1798617134955, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (6, 4, 'root', 'RUNNING', 1, 1798617134955, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (7, 5, 'root', 'RUNNING', 1, 1798617134955, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (8, 3, 'root', 'RUNNING', 0, 1798617134955, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (9, 6, 'root', 'PENDING', 0, 1798617135007, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (10, 6, 'root', 'CANCELLED', 0, 1798617135037, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (11, 4, 'root', 'COMPLETED', 1, 1798617135155, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (12, 2, 'root', 'FAILED', 1, 1798617135162, 5, NULL);
INSERT INTO scheduler.job_changes VALUES (13, 5, 'root', 'COMPLETED', 1, 1798617135162, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (14, 3, 'root', 'COMPLETED', 0, 1798617135162, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (15, 1, 'root', 'COMPLETED', 1, 1798617135162, 0, NULL);
INSERT INTO scheduler.job_changes VALUES (16, 7, 'root', 'PENDING', 0, 1798617135588, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (17, 7, 'root', 'RUNNING', 1, 1798617135588, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (18, 8, 'root', 'PENDING', 0, 1798617135665, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (19, 8, 'root', 'RUNNING', 1, 1798617135665, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (20, 9, 'root', 'PENDING', 0, 1798617135740, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (21, 10, 'root', 'PENDING', 0, 1798617135760, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (22, 11, 'root', 'PENDING', 0, 1798617135771, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (23, 12, 'root', 'PENDING', 0, 1798617135783, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (24, 13, 'root', 'PENDING', 0, 1798617135794, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (25, 14, 'root', 'PENDING', 0, 1798617135825, NULL, NULL);
INSERT INTO scheduler.job_changes VALUES (26, 14, 'root', 'RUNNING', 1, 1798617135825, NULL, NULL);
INSERT INTO scheduler.jobs VALUES (6, 'root', 'cancelled', 'lab', '{batch}', 'normal', '', 'cancelled', 'CANCELLED', 1798617135007, 1798617135037, NULL, NULL, '\x0806109fefbdafac341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0963616e63656c6c65647a0963616e63656c6c6564820140396632656131393961303961323036396564313730653238353137643966376435336366393634376566326161646533316336636366393937626435353636348a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220943414e43454c4c45442a044e4f4e45420708bdefbdafac344a04726f6f74');
INSERT INTO scheduler.jobs VALUES (7, 'root', 'unreported', 'lab', '{batch}', 'normal', '', 'unreported', 'RUNNING', 1798617135588, NULL, NULL, NULL, '\x080710e4f3bdafac341ad4010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286462054e455645526a0a756e7265706f727465647a0a756e7265706f72746564820140623832633864643631646661333433653864646234313563373334356231623162346361313230636266393030373930663966333232656430396665393436638a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a400a056261746368120c0a026e3110011a0408011064222208f7f3bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28f7f3bdafac3458e4f3bdafac34');
INSERT INTO scheduler.jobs VALUES (4, 'root', '', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798617134955, 1798617135136, 3, 0, '\x080410ebeebdafac341acb010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a420a056261746368120c0a026e3110011a04080110642222089cf0bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28a0f0bdafac343001421808a0f0bdafac342000320d0a0410b8b87212001880e0980158ebeebdafac3472090a0133180228013001');
INSERT INTO scheduler.jobs VALUES (8, 'root', 'interrupted', 'lab', '{batch}', 'normal', '', 'interrupted', 'RUNNING', 1798617135665, NULL, NULL, NULL, '\x080810b1f4bdafac341ad6010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286462054e455645526a0b696e7465727275707465647a0b696e746572727570746564820140653032346463663532383464663635356335663833346339323865333163643366663439633332633132376466656335393061343764623435346261336166318a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a400a056261746368120c0a026e3110011a0408011064222208bff4bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28bff4bdafac3458b1f4bdafac34');
INSERT INTO scheduler.jobs VALUES (9, 'root', 'dependent', 'lab', '{batch}', 'normal', '', 'dependent', 'PENDING', 1798617135740, NULL, NULL, NULL, '\x080910fcf4bdafac341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a09646570656e64656e747a09646570656e64656e74820140336333303831336361663737343936643262646538346532643730303835303161333239306163376139623030636235633637376465343736373334643038638a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e4562180a160a0c41465445525f4e4f545f4f4b10072a044f50454e');
INSERT INTO scheduler.jobs VALUES (2, 'root', 'failed', 'lab', '{batch}', 'normal', '', 'failed', 'FAILED', 1798617134920, 1798617135140, NULL, NULL, '\x080210c8eebdafac341adb010a04726f6f7412036c61621a05626174636822066e6f726d616c320420022864620d49465f4b4e4f574e5f444541446a066661696c656472037768797a066661696c6564820140353737656535306263623633633731633639646533663636363531353832653461626131306531353335313436666335343338333939353530666339303333328a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c22064641494c45442a044e4f4e4530013a420a056261746368120c0a026e3110011a04080210642222089cf0bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c28a4f0bdafac343001424b08a4f0bdafac34120f4e6f6e5a65726f45786974436f64651a20546865207363726970742065786974656420776974682073746174757320352e2005320d0a0410f0c97412001880a0900158c8eebdafac34');
INSERT INTO scheduler.jobs VALUES (5, 'root', '', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798617134955, 1798617135135, 3, 1, '\x080510ebeebdafac341acb010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a420a056261746368120c0a026e3110011a04080110642222089cf0bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c289ff0bdafac343001421c089ff0bdafac34200032110a0410e8e909120410d0b96f1880e0980158ebeebdafac34720b0a01331001180228013001');
INSERT INTO scheduler.jobs VALUES (3, 'root', 'array', 'lab', '{batch}', 'normal', '', 'array', 'COMPLETED', 1798617134955, 1798617135162, NULL, NULL, '\x080310ebeebdafac341ad2010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0561727261797a056172726179820140393830613137653035663363393966363962356634663930346533366535633065373331323037376336623839613661663832376332373235376137626631628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e45420908baf0bdafac34200058ebeebdafac346a1c0a0410011801320d0a09434f4d504c45544544100238ebeebdafac34');
INSERT INTO scheduler.jobs VALUES (1, 'root', 'completed', 'lab', '{short}', 'high', '', 'completed', 'COMPLETED', 1798617134723, 1798617135135, NULL, NULL, '\x08011083edbdafac341ae7010a04726f6f7412036c61621a0573686f7274220468696768320e28647a0a0a066d61746c6162100238901c620d49465f4b4e4f574e5f444541446a09636f6d706c657465647a09636f6d706c65746564820140353530613932313436633634636631643836366264393031346262343335393539343430303136366639393035373934306234663537323336366263633937308a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c2209434f4d504c455445442a044e4f4e4530013a450a0573686f7274120c0a026e3110011a040801106418901c2222089df0bdafac3412190a012f12092f6465762f6e756c6c1a092f6465762f6e756c6c289ff0bdafac343001421e089ff0bdafac34200032130a0510d0d2b62c120510e8b58b131880a0c8015883edbdafac34');
INSERT INTO scheduler.jobs VALUES (10, 'root', 'pending', 'lab', '{batch}', 'normal', '', 'pending', 'PENDING', 1798617135760, NULL, NULL, NULL, '\x080a1090f5bdafac341ae2010a04726f6f7412036c61621a05626174636822066e6f726d616c3202286438901c4080f8e8eea56d5805620d49465f4b4e4f574e5f444541446a0770656e64696e677a0770656e64696e67820140666137346463613132636630636165303131336262646235636334353462306566366638383533666636373038633837646132316264353538356338633538338a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e45');
INSERT INTO scheduler.jobs VALUES (11, 'root', 'held', 'lab', '{batch}', 'normal', '', 'held', 'PENDING', 1798617135771, NULL, NULL, NULL, '\x080b109bf5bdafac341ad0010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0468656c647a0468656c64820140636462323733393266666530333633373535383166393662626538343565303331633161386562316432396263623635396134303936366565626336636664658a01406363393732333163316663633833353762343664343466623832653863343936646433316235656262363865666231643464613336646264396638373665396192010e0a012f12092f6465762f6e756c6c220750454e44494e472a0455534552');
INSERT INTO scheduler.jobs VALUES (12, 'root', 'blocked', 'lab', '{batch}', 'normal', '', 'blocked', 'PENDING', 1798617135783, NULL, NULL, NULL, '\x080c10a7f5bdafac341ad6010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a07626c6f636b65647a07626c6f636b6564820140346336343338656536353334313932633037656632616135646431366165653763363731366433383636626236356435316230356361346539393564323665658a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a044e4f4e4562150a130a0941465445525f414e59100b2a044f50454e');
INSERT INTO scheduler.jobs VALUES (13, 'root', 'held-array', 'lab', '{batch}', 'normal', '', 'held-array', 'PENDING', 1798617135794, NULL, NULL, NULL, '\x080d10b2f5bdafac341adc010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a0a68656c642d61727261797a0a68656c642d6172726179820140323131663631353031616633383437623530366264333937393136626439383632313234323961613636623437376435386261633261663461393163303962348a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220750454e44494e472a04555345526a1c0a041008180210021a0218021a060804100818022206080210021801');
INSERT INTO scheduler.jobs VALUES (14, 'root', 'unclaimed', 'lab', '{batch}', 'normal', '', 'unclaimed', 'RUNNING', 1798617135825, NULL, NULL, NULL, '\x080e10d1f5bdafac341ada010a04726f6f7412036c61621a05626174636822066e6f726d616c32022864620d49465f4b4e4f574e5f444541446a09756e636c61696d65647a09756e636c61696d6564820140373138346530636563366164343464616665656431313538323466656430646563613839643863633339393831623532323961376230633338643330383138628a01406236353333363461313133363236373663376162613936303530383730623631303231383839636533626335376264646333656565306561346534633166616692010e0a012f12092f6465762f6e756c6c220752554e4e494e472a044e4f4e4530013a250a056261746368120c0a026e3110011a0408011064220708d1f5bdafac3428d1f5bdafac3458d1f5bdafac34');
INSERT INTO scheduler.lease VALUES (1, '82242a8e-8968-497c-8d37-34d3a9a7f46d', '-infinity', '127.0.0.1:41087');
INSERT INTO scheduler.policy VALUES (true, '\x0804120e0a0562617463681203414c4c1801121b0a0573686f727412026e312a0308901c62090900000000000000401a0e0a04686967681a02080a3a0230081a0a0a066e6f726d616c1001221c0a077265706169727312026e321a060880c3e08d0e220308a03840012a2b220a0a066d61746c616210042a1d0a0667756573747312070a0567756573742a0a41736b2066697273742e');
INSERT INTO scheduler.profiles VALUES ('root', 'mg', 4, 1, true, '2026-12-30 07:52:14.4455+00', '\x0a04726f6f7412026d67180420012a0d08011001190000000000004e40');
INSERT INTO scheduler.profiles_learnt VALUES (26);
INSERT INTO scheduler.queue VALUES (0, false);
INSERT INTO scheduler.retention VALUES (0, 0, false);
INSERT INTO scheduler.standings VALUES ('eve', 1798617134476, '\x0a0365766512044c6566741a04726f6f74220c08aef0d2d90610c0d9bfe201');
INSERT INTO scheduler.tokens VALUES ('83a342f5-5513-4e67-8948-8bbee2264c31', 'root', 'ROLE_ADMINISTRATOR', '', '2026-12-30 07:52:13.211+00', '2036-12-27 07:52:13+00', 'CREDENTIAL_KIND_EMERGENCY', '{}', 1798617133211, NULL);
INSERT INTO scheduler.tokens VALUES ('3cda5570-21ae-461e-bc67-3e9d8574995c', 'ada', 'ROLE_USER', 'root', '2026-12-30 07:52:14.574+00', '2036-07-02 13:12:14+00', 'CREDENTIAL_KIND_API', '{83a342f5-5513-4e67-8948-8bbee2264c31}', 1798617134574, NULL);
INSERT INTO scheduler.tokens VALUES ('a574754c-91fe-4605-9129-0ea449576860', 'ada', 'ROLE_USER', 'root', '2026-12-30 07:52:14.615+00', '2036-07-02 13:12:14+00', 'CREDENTIAL_KIND_API', '{83a342f5-5513-4e67-8948-8bbee2264c31}', 1798617134615, '2026-12-30 07:52:14.641537+00');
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
