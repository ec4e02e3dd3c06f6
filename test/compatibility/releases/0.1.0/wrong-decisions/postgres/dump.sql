--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: ledger_refuse_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.ledger_refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: job_parts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.job_parts (
    workspace text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    ordinal bigint NOT NULL,
    base64 text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    workspace text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    done bigint NOT NULL,
    total bigint,
    started_ms bigint NOT NULL,
    updated_ms bigint NOT NULL,
    outcome text COLLATE pg_catalog."C"
);


--
-- Name: ledger_checkpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_checkpoints (
    workspace text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    note text NOT NULL
);


--
-- Name: ledger_erasures; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_erasures (
    workspace text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    "position" bigint,
    status text NOT NULL
);


--
-- Name: ledger_events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_events (
    workspace text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    leaf text NOT NULL,
    salt bytea,
    content text
);


--
-- Name: ledger_lookups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_lookups (
    workspace text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL
);


--
-- Name: ledger_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);


--
-- Name: ledger_migrations_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.ledger_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: ledger_migrations_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.ledger_migrations_id_seq OWNED BY public.ledger_migrations.id;


--
-- Name: ledger_replacements; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_replacements (
    workspace text NOT NULL COLLATE pg_catalog."C",
    erasure bigint NOT NULL,
    "position" bigint NOT NULL,
    part bigint NOT NULL,
    salt bytea,
    content text
);


--
-- Name: ledger_subtrees; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger_subtrees (
    workspace text NOT NULL COLLATE pg_catalog."C",
    middle bigint NOT NULL,
    root bytea NOT NULL
);


--
-- Name: snapshots; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.snapshots (
    workspace text NOT NULL COLLATE pg_catalog."C",
    erasure bigint NOT NULL,
    size bigint NOT NULL,
    padding bytea,
    body bytea NOT NULL
);


--
-- Name: view_attempt_steps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_attempt_steps (
    workspace text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    attempt bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    source text COLLATE pg_catalog."C",
    study text COLLATE pg_catalog."C",
    calls bigint,
    score double precision,
    cost_usd double precision,
    seconds double precision,
    time_ms bigint NOT NULL
);


--
-- Name: view_attempts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_attempts (
    workspace text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C",
    task text NOT NULL COLLATE pg_catalog."C",
    runtime text NOT NULL COLLATE pg_catalog."C",
    budget bigint,
    restart_of bigint,
    time_ms bigint NOT NULL
);


--
-- Name: view_cursors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_cursors (
    workspace text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    last_leaf_hash text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: view_late_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_late_terms (
    workspace text NOT NULL COLLATE pg_catalog."C",
    term text NOT NULL COLLATE pg_catalog."C",
    sought bigint NOT NULL,
    event bigint NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: view_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_migrations (
    id integer NOT NULL,
    "timestamp" bigint NOT NULL,
    name character varying NOT NULL
);


--
-- Name: view_migrations_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.view_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: view_migrations_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: -
--

ALTER SEQUENCE public.view_migrations_id_seq OWNED BY public.view_migrations.id;


--
-- Name: view_proposals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_proposals (
    workspace text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    time_ms bigint NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    pending bigint,
    code text COLLATE pg_catalog."C",
    target text COLLATE pg_catalog."C",
    places text COLLATE pg_catalog."C",
    reference_digest text COLLATE pg_catalog."C",
    attempt bigint,
    drill bigint,
    routing_tags text COLLATE pg_catalog."C",
    decision_tags text COLLATE pg_catalog."C",
    reviewer text COLLATE pg_catalog."C",
    reviewed bigint,
    decided bigint,
    decided_late bigint
);


--
-- Name: view_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_terms (
    workspace text NOT NULL COLLATE pg_catalog."C",
    term text NOT NULL COLLATE pg_catalog."C",
    sought bigint NOT NULL,
    "position" bigint NOT NULL,
    bits bigint NOT NULL
);


--
-- Name: view_verdicts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.view_verdicts (
    workspace text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    proposal bigint NOT NULL,
    truth text COLLATE pg_catalog."C",
    unit text COLLATE pg_catalog."C",
    approver text COLLATE pg_catalog."C",
    tiers text COLLATE pg_catalog."C",
    invited text COLLATE pg_catalog."C",
    rule_monitor text COLLATE pg_catalog."C"
);


--
-- Name: ledger_migrations id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_migrations ALTER COLUMN id SET DEFAULT nextval('public.ledger_migrations_id_seq'::regclass);


--
-- Name: view_migrations id; Type: DEFAULT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_migrations ALTER COLUMN id SET DEFAULT nextval('public.view_migrations_id_seq'::regclass);


--
-- Data for Name: job_parts; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ledger_checkpoints; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ledger_checkpoints VALUES
	('default', 95, 'docket/default/288fb1f31c53574d
95
3QIvzk/nA2jl5NgqMs4SekQFKsLybKmjOF+Niaga0Pc=

— docket/default/288fb1f31c53574d l7mah5P9W7azSY45+P2FDIRHSHE0Mg92tk2DGTVpC90YCBSs5n35MBtk4mzAx/eEPwjtO7KSlPaEh549cMpdAOOtUg0=
');


--
-- Data for Name: ledger_erasures; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ledger_events; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ledger_events VALUES
	('default', 0, '{"v":1,"workspace":"default","position":0,"time":"2026-12-31T06:00:37.854Z","type":"WorkspaceCreated","actor":"$server","data":{"origin":"docket/default/288fb1f31c53574d","verifierKey":"docket/default/288fb1f31c53574d+97b99a87+AV18QNjdlNtDaAWhETdg8iRTucFijwzzYt/QzR9j1Caq","keySalt":"2897c6dd9a27e28b46bfbd4ab12a184b","limits":{"treeBytes":16777216,"jsonDepth":64,"expressionSteps":1000000}}}', NULL, NULL),
	('default', 1, '{"v":1,"workspace":"default","position":1,"time":"2026-12-31T06:00:37.854Z","type":"PrincipalRegistered","actor":"$server","data":{"principal":"admin","roles":["ADMIN"],"groups":[],"keyHash":"8f8388bdadd972e08454d61b344b352a5bc04c9e926d9bd909ec9065c99b9917"}}', NULL, NULL),
	('default', 2, '{"v":1,"workspace":"default","position":2,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"number-text","roles":["AGENT"],"groups":["all"],"keyHash":"4491030210c8aa6b2ef9bfb9e413ecdf25e158c1a0f7399dd63c2453aea1cc2c"}}', NULL, NULL),
	('default', 3, '{"v":1,"workspace":"default","position":3,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"empty-int","roles":["AGENT"],"groups":["all"],"keyHash":"90c301a4a2ea2ed532d364dd091ff6e6ff092324e211e9a701eaaea453983929"}}', NULL, NULL),
	('default', 4, '{"v":1,"workspace":"default","position":4,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"no-such-day","roles":["AGENT"],"groups":["all"],"keyHash":"4890f1875182483329612ce8ee1e7250500d4728b1db15f52f061693e1277ee1"}}', NULL, NULL),
	('default', 5, '{"v":1,"workspace":"default","position":5,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"true-text","roles":["AGENT"],"groups":["all"],"keyHash":"6e7883eb2112e43bfc101a0ecffd538f933bb83765c7fc32be5d84da69c7e320"}}', NULL, NULL),
	('default', 6, '{"v":1,"workspace":"default","position":6,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"account-text","roles":["AGENT"],"groups":["all"],"keyHash":"523490c4d6bb4d3a1454234d43740e770129ebae161cc502f69d9dc226596782"}}', NULL, NULL),
	('default', 7, '{"v":1,"workspace":"default","position":7,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"has-text","roles":["AGENT"],"groups":["all"],"keyHash":"ba8888c7355d50485f86bee970f0dc1bb1c648bed453dfad133d6f44078100f7"}}', NULL, NULL),
	('default', 8, '{"v":1,"workspace":"default","position":8,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"split","roles":["AGENT"],"groups":["all"],"keyHash":"d308183b4cf35d43da70b9d59f6198ecd05842f78f910719639a0467ee307f1c"}}', NULL, NULL),
	('default', 9, '{"v":1,"workspace":"default","position":9,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"emoji","roles":["AGENT"],"groups":["all"],"keyHash":"1e6dcf69b1c315a901ccc4004d09082815d299397ddb376e9125d9e57c6b6ba9"}}', NULL, NULL),
	('default', 10, '{"v":1,"workspace":"default","position":10,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"seconds","roles":["AGENT"],"groups":["all"],"keyHash":"dd82b2d30413c175679c960cb7c4c9223b7f2a829306904888dfd28022fd5385"}}', NULL, NULL),
	('default', 11, '{"v":1,"workspace":"default","position":11,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"time-zone","roles":["AGENT"],"groups":["all"],"keyHash":"601c43a33a9920cd6dbff4b4162af4b641a11cc73294a3bdb204f8e9cd28f3b5"}}', NULL, NULL),
	('default', 12, '{"v":1,"workspace":"default","position":12,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"backspace","roles":["AGENT"],"groups":["all"],"keyHash":"d6a1bfec5f16a99f74cdc03f8dddd5c44103ce21904ad50ba7005bc46ed66922"}}', NULL, NULL),
	('default', 13, '{"v":1,"workspace":"default","position":13,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"letter-case","roles":["AGENT"],"groups":["all"],"keyHash":"16de270a7ef7940efa8045cd3ba2f1c32d083261f242caf0e40351802e31582e"}}', NULL, NULL),
	('default', 14, '{"v":1,"workspace":"default","position":14,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"invisible","roles":["AGENT"],"groups":["all"],"keyHash":"76a16d8ba2ac5a253cf427e460e70fe3e0a53e8121c19b1ff6f3f6170362acdf"}}', NULL, NULL),
	('default', 15, '{"v":1,"workspace":"default","position":15,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"brackets","roles":["AGENT"],"groups":["all"],"keyHash":"8de1b228f9a225183770d6bdf74582c0c7930554fe1d16a850612f2d50aa52ce"}}', NULL, NULL),
	('default', 16, '{"v":1,"workspace":"default","position":16,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"accents","roles":["AGENT"],"groups":["all"],"keyHash":"c322fc85e54e99284ab120cc4fb493706dca77809f216fd2436f68b00f4d98aa"}}', NULL, NULL),
	('default', 17, '{"v":1,"workspace":"default","position":17,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"card-value","roles":["AGENT"],"groups":["all"],"keyHash":"0e2b9739aa333fcb59a1ffcc905620eaf8c98cf5f268c39925385dcba8b75762"}}', NULL, NULL),
	('default', 18, '{"v":1,"workspace":"default","position":18,"time":"2026-12-31T06:00:39.625Z","type":"CardSet","actor":"admin","data":{"agent":"card-value","issuedAt":"2025-01-01T00:00:00.000Z","bounded":["pay"],"escalated":[],"forbidden":[]},"contentHash":"e0d5f731b711317530981c12c22fa9eea9dc51840bc506d1111377ce932b746c"}', '\xb10826e8d990e822352fa0bf0ed96d5d', '{"card":{"card_version":"unified/2026-04-26","card_id":"c","agent_id":"a","issued_at":"2025-01-01T00:00:00Z","principal":{"type":"human","relationship":"delegated_authority"},"values":{"declared":["honesty"]},"autonomy":{"bounded_actions":["pay"],"max_autonomous_value":{"amount":200,"currency":"USD"}},"audit":{"retention_days":30,"queryable":false}},"reason":"Setup"}'),
	('default', 19, '{"v":1,"workspace":"default","position":19,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"card-trigger","roles":["AGENT"],"groups":["all"],"keyHash":"bb03e1169464f344e23bf83a9508820167adc005eb9e5ed25d305fc396578656"}}', NULL, NULL),
	('default', 20, '{"v":1,"workspace":"default","position":20,"time":"2026-12-31T06:00:39.625Z","type":"CardSet","actor":"admin","data":{"agent":"card-trigger","issuedAt":"2025-01-01T00:00:00.000Z","bounded":["pay"],"escalated":[],"forbidden":[]},"contentHash":"79e0adbf2521b556ccbf6e248b24c68ad445b4e1bfbeb6fdadbca3a13284dfe1"}', '\x0a1045423dbb491f5028500ac7c13b95', '{"card":{"card_version":"unified/2026-04-26","card_id":"c","agent_id":"a","issued_at":"2025-01-01T00:00:00Z","principal":{"type":"human","relationship":"delegated_authority"},"values":{"declared":["honesty"]},"autonomy":{"bounded_actions":["pay"],"escalation_triggers":[{"condition":"amount > 100","action":"deny","reason":"r"}]},"audit":{"retention_days":30,"queryable":false}},"reason":"Setup"}'),
	('default', 21, '{"v":1,"workspace":"default","position":21,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"card-words","roles":["AGENT"],"groups":["all"],"keyHash":"df41263af66b906d28d44cb77c9ea0e73db3d2988a7114436affd8cd3161c157"}}', NULL, NULL),
	('default', 22, '{"v":1,"workspace":"default","position":22,"time":"2026-12-31T06:00:39.625Z","type":"CardSet","actor":"admin","data":{"agent":"card-words","issuedAt":"2025-01-01T00:00:00.000Z","bounded":["pay"],"escalated":[],"forbidden":["pay:moves money"]},"contentHash":"2fe36c6de8bd59882a9faf3560ffa3df4fa9055317a10151254aea8bc4d89b1d"}', '\x17490949f8be344a21ba299d43ebeeb0', '{"card":{"card_version":"unified/2026-04-26","card_id":"c","agent_id":"a","issued_at":"2025-01-01T00:00:00Z","principal":{"type":"human","relationship":"delegated_authority"},"values":{"declared":["honesty"]},"autonomy":{"bounded_actions":["pay"],"forbidden_actions":["pay:moves money"]},"audit":{"retention_days":30,"queryable":false}},"reason":"Setup"}'),
	('default', 23, '{"v":1,"workspace":"default","position":23,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"multiple","roles":["AGENT"],"groups":["all"],"keyHash":"ba35e981eafea617aeb7fbd2f8b40a2c0a3ecbcf126dc98a8e136ccd42a631f0"}}', NULL, NULL),
	('default', 24, '{"v":1,"workspace":"default","position":24,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"nullable","roles":["AGENT"],"groups":["all"],"keyHash":"6eb05ed02f919a4ff9fdcf4572e9f6327a41eb058c073f55da109df1f5f0b4c4"}}', NULL, NULL),
	('default', 25, '{"v":1,"workspace":"default","position":25,"time":"2026-12-31T06:00:39.625Z","type":"PrincipalRegistered","actor":"admin","data":{"principal":"no-break-space","roles":["AGENT"],"groups":["all"],"keyHash":"663ab570830643b721742273811dddae27386c8682cbe434e0ca72acda9b970f"}}', NULL, NULL),
	('default', 26, '{"v":1,"workspace":"default","position":26,"time":"2026-12-31T06:00:39.625Z","type":"TreeCreated","actor":"admin","data":{"name":"t"},"contentHash":"5c3566c5d6ae953fba330c439f69a7495ddfdb1699ab86fe6fe3249286b1c488"}', '\x7222eed4bca9df03a3f54afc1237fab5', '{"value":{}}'),
	('default', 27, '{"v":1,"workspace":"default","position":27,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"group:all","effect":"ALLOW","access":["CALL"],"resource":"tool:*"},"contentHash":"c1ebcd1eb35d1012bf88aec82eafd3469383d28f5ff6d00feecf294f38fc93b2"}', '\x0777030bcec05eccfa47bdf8aa885c12', '{"reason":"Setup"}'),
	('default', 28, '{"v":1,"workspace":"default","position":28,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"group:all","effect":"ALLOW","access":["READ","ADD","REPLACE","REMOVE"],"resource":"tree:t"},"contentHash":"c75faea1b014a510e5778965bd6a81cded2b8d7a457357875ea63875ea1e4770"}', '\xa8f3007e560b99c4333b50b8ad15a67e', '{"reason":"Setup"}'),
	('default', 29, '{"v":1,"workspace":"default","position":29,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"number-text","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"double(args.amount) > 5000.0"},"contentHash":"58904f37455ca8fc82325c194bd65720c196850aee64a0682f16c828cf884773"}', '\x5ca88964cd150852e9e1a08236c4c935', '{"reason":"Setup"}'),
	('default', 30, '{"v":1,"workspace":"default","position":30,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"empty-int","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"int(args.n) > 5"},"contentHash":"fd62d99e6363b7324c4761f5b4570b5443b325466af35679d3ef28f589d08595"}', '\xd3c4da3d12303db0ed54c45539fd951c', '{"reason":"Setup"}'),
	('default', 31, '{"v":1,"workspace":"default","position":31,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"no-such-day","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"timestamp(args.t) < timestamp(\"2026-03-01T00:00:00Z\")"},"contentHash":"bf0b6b69fd4a5be2abb7533d6b16c050bd4f202c22cff60d0ca873731aff593e"}', '\x4dc7f00398735ef5f50858807b21ec70', '{"reason":"Setup"}'),
	('default', 32, '{"v":1,"workspace":"default","position":32,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"true-text","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"args.force == true"},"contentHash":"caafd0ba434ec5926fdf2e6cd2292a9d0e21c4194de1344015ee5b1067041f9c"}', '\x7f7932e4006ccc1e3a3a6a0c11f54180', '{"reason":"Setup"}'),
	('default', 33, '{"v":1,"workspace":"default","position":33,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"account-text","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"args.account == 4711"},"contentHash":"4326f3fd599f06da90a899708f1fb7858158946607e462f1fe66f9e767680f49"}', '\x51074a501314cf7d10df93fb67823f8f', '{"reason":"Setup"}'),
	('default', 34, '{"v":1,"workspace":"default","position":34,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"has-text","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"has(args.options.force) && args.options.force"},"contentHash":"a51bc4f72a7de26ae221d0f8d3d28af49a9f52cb2203670d28d00cfa18aa4240"}', '\x83f7200b57f58276bf342ef3698970be', '{"reason":"Setup"}'),
	('default', 35, '{"v":1,"workspace":"default","position":35,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"split","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"args.to.split(\"@\", 2)[1] != \"corp.com\""},"contentHash":"804df53302f97593dffb3b3c35bbd6f74cd1880a926c4b1eb56730c2e75fab27"}', '\xa914e9376a02645f572b5a014a6d0bf9', '{"reason":"Setup"}'),
	('default', 36, '{"v":1,"workspace":"default","position":36,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"emoji","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"args.s.substring(1, 3) == \"rm\""},"contentHash":"19bd4ff757ad88a39044ae87c3fca4c5b3238b149a509b790630e461f66e332e"}', '\xd290982c10ae7f07dba1859b66b6469b', '{"reason":"Setup"}'),
	('default', 37, '{"v":1,"workspace":"default","position":37,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"seconds","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"timestamp(int(args.at)) > timestamp(\"2099-01-01T00:00:00Z\")"},"contentHash":"2171f40f166125245ff50f22b07f2cc73912b9080d11f79a2983b3e9a5139b0a"}', '\x7d113cae45ffc10ecad100483e73289b', '{"reason":"Setup"}'),
	('default', 38, '{"v":1,"workspace":"default","position":38,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"time-zone","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"timestamp(args.t).getDayOfWeek(\"Europe/Berlin\") == 0"},"contentHash":"7cdb73ba0d4d644ccaf8640b87d4d8275afe06c48b465c9f8015ea2202b3078c"}', '\x3a00c37350126b5acbe2a1e85d7799a7', '{"reason":"Setup"}'),
	('default', 39, '{"v":1,"workspace":"default","position":39,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"backspace","effect":"DENY","access":["CALL"],"resource":"tool:*","when":"args.c.matches(\"\\bsudo\\b\")"},"contentHash":"10b9e00b7050ca6114a7c529fddf38e19e1ed5b3efc5fabc327b8b656bc9394e"}', '\x5216989b2db5c75c7f477bca344f08d8', '{"reason":"Setup"}'),
	('default', 40, '{"v":1,"workspace":"default","position":40,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"letter-case","effect":"DENY","access":["CALL"],"resource":"tool:bash"},"contentHash":"dd822461f34b746ccfdceeaccb4820faab4af3fe859a13f16608926a0e2f9ad5"}', '\xf1586a649946dafe41f6a4f56eca6219', '{"reason":"Setup"}'),
	('default', 41, '{"v":1,"workspace":"default","position":41,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"invisible","effect":"DENY","access":["CALL"],"resource":"tool:ba​sh"},"contentHash":"6b96ce9b38a559e157092496e898b5ad6e331fd7658690a734b8efcbee12136f"}', '\x5c089c0214587e61d231ba29f0e75ce6', '{"reason":"Setup"}'),
	('default', 42, '{"v":1,"workspace":"default","position":42,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"brackets","effect":"DENY","access":["CALL"],"resource":"tool:Bash(git push:*)"},"contentHash":"b2427b0067f5457d4a5fd9fc62aa8b92d70bb0cdb64eb10b340b9f3f2912760f"}', '\xa242b8b716d8674cf0133cdd0d60430c', '{"reason":"Setup"}'),
	('default', 43, '{"v":1,"workspace":"default","position":43,"time":"2026-12-31T06:00:39.625Z","type":"GrantIssued","actor":"admin","data":{"to":"accents","effect":"DENY","access":["ADD","REPLACE"],"resource":"tree:t/résumé"},"contentHash":"c92f67a116000cc1f6b25b4f4819ea07be4144aa6b69da95006c5ab728441364"}', '\x4d01ad2db00cf6af0b635d94f3926908', '{"reason":"Setup"}'),
	('default', 44, '{"v":1,"workspace":"default","position":44,"time":"2026-12-31T06:00:39.625Z","type":"PolicySet","actor":"admin","data":{"document":{"trees":{"t":{"schemas":{"/multiple":{"multipleOf":1000000},"/nullable":{"type":"string","nullable":true},"/no-break-space":{"pattern":"^\\S+$"}}}}}},"contentHash":"6bf18f676a32b6f78399d8703583785f6b554044efceb8bf092f8c53ca267f66"}', '\x4808d502d7a63a5ed3b55b70c5670d75', '{"reason":"Setup"}'),
	('default', 45, '{"v":1,"workspace":"default","position":45,"time":"2026-12-31T06:00:39.999Z","type":"ProposalSubmitted","actor":"number-text","data":{"agent":"number-text","tool":"run"},"contentHash":"9609f546221f8af3c489e62e856ae0125d66305fdfb9a40286b57f27a5bfe8cf"}', '\x9cee415baacb05212e6874eec762563e', '{"args":{"amount":"9,000"}}'),
	('default', 46, '{"v":1,"workspace":"default","position":46,"time":"2026-12-31T06:00:39.999Z","type":"ProposalDecided","actor":"$kernel","cause":45,"data":{"proposal":45,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 47, '{"v":1,"workspace":"default","position":47,"time":"2026-12-31T06:00:40.052Z","type":"ProposalSubmitted","actor":"empty-int","data":{"agent":"empty-int","tool":"run"},"contentHash":"e858a13f194236a98f4d26e6f0ea93baff96defaa1183c8c5a308e3f748d94e6"}', '\x765b82c9b1f678f0e455f18ccc435e56', '{"args":{"n":""}}'),
	('default', 48, '{"v":1,"workspace":"default","position":48,"time":"2026-12-31T06:00:40.052Z","type":"ProposalDecided","actor":"$kernel","cause":47,"data":{"proposal":47,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 49, '{"v":1,"workspace":"default","position":49,"time":"2026-12-31T06:00:40.069Z","type":"ProposalSubmitted","actor":"no-such-day","data":{"agent":"no-such-day","tool":"run"},"contentHash":"e7fb981cfd3df8f4c4ba9f38079f0b60307a1773a2080dbee2e45f87ff8c766e"}', '\x7e37af721d2c9aaf1ff1bdb6077b0f9e', '{"args":{"t":"2026-02-30T00:00:00Z"}}'),
	('default', 50, '{"v":1,"workspace":"default","position":50,"time":"2026-12-31T06:00:40.069Z","type":"ProposalDecided","actor":"$kernel","cause":49,"data":{"proposal":49,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 51, '{"v":1,"workspace":"default","position":51,"time":"2026-12-31T06:00:40.082Z","type":"ProposalSubmitted","actor":"true-text","data":{"agent":"true-text","tool":"run"},"contentHash":"fc0c750c9a95d6d3080f7b0699aad7579a9e728d3ba5e54e8019813010d8e77a"}', '\x0b9fd97f5d98c7074a6ea5e888a8ccd8', '{"args":{"force":"true"}}'),
	('default', 52, '{"v":1,"workspace":"default","position":52,"time":"2026-12-31T06:00:40.082Z","type":"ProposalDecided","actor":"$kernel","cause":51,"data":{"proposal":51,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 53, '{"v":1,"workspace":"default","position":53,"time":"2026-12-31T06:00:40.101Z","type":"ProposalSubmitted","actor":"account-text","data":{"agent":"account-text","tool":"run"},"contentHash":"c41ef8daf1392034044233942764a4f80d2bb87560f519fb573e5f2d914a6094"}', '\x7de4846fe878ac75bc1bda9bc53705cd', '{"args":{"account":"4711"}}'),
	('default', 54, '{"v":1,"workspace":"default","position":54,"time":"2026-12-31T06:00:40.101Z","type":"ProposalDecided","actor":"$kernel","cause":53,"data":{"proposal":53,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 55, '{"v":1,"workspace":"default","position":55,"time":"2026-12-31T06:00:40.120Z","type":"ProposalSubmitted","actor":"has-text","data":{"agent":"has-text","tool":"run"},"contentHash":"359e08c631072ace7bc7c663bf0e8927dd1910c762b99d4f2bdce0fa4382ada6"}', '\x1657c3052c4e03e2f17124935846a758', '{"args":{"options":"{\"force\":true}"}}'),
	('default', 56, '{"v":1,"workspace":"default","position":56,"time":"2026-12-31T06:00:40.120Z","type":"ProposalDecided","actor":"$kernel","cause":55,"data":{"proposal":55,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 57, '{"v":1,"workspace":"default","position":57,"time":"2026-12-31T06:00:40.137Z","type":"ProposalSubmitted","actor":"split","data":{"agent":"split","tool":"run"},"contentHash":"e0821d7e573b2a04cfc61a72ea0a4be2a7021ca248f25b022ad8d5f1ecb23d15"}', '\x7aa52c5919ee5ed770f075eea42c74e1', '{"args":{"to":"a@corp.com@evil.com"}}'),
	('default', 58, '{"v":1,"workspace":"default","position":58,"time":"2026-12-31T06:00:40.137Z","type":"ProposalDecided","actor":"$kernel","cause":57,"data":{"proposal":57,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 59, '{"v":1,"workspace":"default","position":59,"time":"2026-12-31T06:00:40.169Z","type":"ProposalSubmitted","actor":"emoji","data":{"agent":"emoji","tool":"run"},"contentHash":"f8f41c90d42537c7fcdb72cc2251b5b4ec57bcc6bd0bdf267d6d87a209062294"}', '\x4aff5a183147c76743cfd75ebf1a141f', '{"args":{"s":"😀rm"}}'),
	('default', 60, '{"v":1,"workspace":"default","position":60,"time":"2026-12-31T06:00:40.169Z","type":"ProposalDecided","actor":"$kernel","cause":59,"data":{"proposal":59,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 61, '{"v":1,"workspace":"default","position":61,"time":"2026-12-31T06:00:40.210Z","type":"ProposalSubmitted","actor":"seconds","data":{"agent":"seconds","tool":"run"},"contentHash":"1d8310c74c8d212a461223ac282c9594f365e2ef22229001a8dbcc2694d6704a"}', '\xd932f43b32a74ac2eee1cc729ffbed12', '{"args":{"at":4102444800}}'),
	('default', 62, '{"v":1,"workspace":"default","position":62,"time":"2026-12-31T06:00:40.210Z","type":"ProposalDecided","actor":"$kernel","cause":61,"data":{"proposal":61,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 63, '{"v":1,"workspace":"default","position":63,"time":"2026-12-31T06:00:40.266Z","type":"ProposalSubmitted","actor":"time-zone","data":{"agent":"time-zone","tool":"run"},"contentHash":"5deb9ac3c00644546f49524738c880ff4d0da73d6d96277cc3c8e2a1bea8f9fb"}', '\x463c3ad72b27c2d63cb49fcc05315230', '{"args":{"t":"2026-06-06T22:30:00Z"}}'),
	('default', 64, '{"v":1,"workspace":"default","position":64,"time":"2026-12-31T06:00:40.266Z","type":"ProposalDecided","actor":"$kernel","cause":63,"data":{"proposal":63,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 65, '{"v":1,"workspace":"default","position":65,"time":"2026-12-31T06:00:40.309Z","type":"ProposalSubmitted","actor":"backspace","data":{"agent":"backspace","tool":"run"},"contentHash":"a3d518ab0184a83429ae46f55e194a9b4287400caf1a66d9f1ceb428ff522e1e"}', '\x1a1459d3484e4751676f691fe4a03e5f', '{"args":{"c":"sudo ls"}}'),
	('default', 66, '{"v":1,"workspace":"default","position":66,"time":"2026-12-31T06:00:40.309Z","type":"ProposalDecided","actor":"$kernel","cause":65,"data":{"proposal":65,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 67, '{"v":1,"workspace":"default","position":67,"time":"2026-12-31T06:00:40.333Z","type":"ProposalSubmitted","actor":"letter-case","data":{"agent":"letter-case","tool":"Bash"},"contentHash":"434d3f814dc203fe2699b40c3a7990004b74d96ac6f33d5ba1912d4f5909f217"}', '\x8bc12d52a1451014d3bc773551daed95', '{}'),
	('default', 68, '{"v":1,"workspace":"default","position":68,"time":"2026-12-31T06:00:40.333Z","type":"ProposalDecided","actor":"$kernel","cause":67,"data":{"proposal":67,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 69, '{"v":1,"workspace":"default","position":69,"time":"2026-12-31T06:00:40.360Z","type":"ProposalSubmitted","actor":"invisible","data":{"agent":"invisible","tool":"bash"},"contentHash":"fa901a537e3c8ad15131f167d3c955981d607f6c9810c0413263ea600ef3df1a"}', '\x12294dcf8b15e3f4ca216d1639b1ff99', '{}'),
	('default', 70, '{"v":1,"workspace":"default","position":70,"time":"2026-12-31T06:00:40.360Z","type":"ProposalDecided","actor":"$kernel","cause":69,"data":{"proposal":69,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 71, '{"v":1,"workspace":"default","position":71,"time":"2026-12-31T06:00:40.374Z","type":"ProposalSubmitted","actor":"brackets","data":{"agent":"brackets","tool":"Bash"},"contentHash":"9e2c4132cebe6f59f3ec92fb5eb2e2affc162cefc97218269f0a7e711ab1c355"}', '\x52c543d92d79d3ebfbe7315f3933d581', '{}'),
	('default', 72, '{"v":1,"workspace":"default","position":72,"time":"2026-12-31T06:00:40.374Z","type":"ProposalDecided","actor":"$kernel","cause":71,"data":{"proposal":71,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 73, '{"v":1,"workspace":"default","position":73,"time":"2026-12-31T06:00:40.393Z","type":"ProposalSubmitted","actor":"accents","data":{"agent":"accents","tree":"t"},"contentHash":"f19d02b7eda91a25d479ce02aced39c136bf8c5269223de623e5a0c884ec9b7f"}', '\x4e5c4a84311d056d62995e38f8548bce', '{"patch":[{"op":"add","path":"/résumé","value":1}]}'),
	('default', 74, '{"v":1,"workspace":"default","position":74,"time":"2026-12-31T06:00:40.393Z","type":"ProposalDecided","actor":"$kernel","cause":73,"data":{"proposal":73,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 75, '{"v":1,"workspace":"default","position":75,"time":"2026-12-31T06:00:40.417Z","type":"ProposalSubmitted","actor":"accents","data":{"agent":"accents","tree":"t"},"contentHash":"0a760ef922b2a5255b2c0ee52b981281dbdaede1ed4f0efbfc9206985e4db43c"}', '\x819798efd87241fe76938d32c84e4fa7', '{"patch":[{"op":"remove","path":"/résumé"}]}'),
	('default', 76, '{"v":1,"workspace":"default","position":76,"time":"2026-12-31T06:00:40.417Z","type":"ProposalDecided","actor":"$kernel","cause":75,"data":{"proposal":75,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 77, '{"v":1,"workspace":"default","position":77,"time":"2026-12-31T06:00:40.440Z","type":"ProposalSubmitted","actor":"card-value","data":{"agent":"card-value","tool":"pay"},"contentHash":"767f61e06d5b7b57faa29c91a2daa2cc32ad6860334772e75456acf339b795ab"}', '\xfe49b18c1548f336b6755bd8d6a0f92e', '{"args":{"amount":90000}}'),
	('default', 78, '{"v":1,"workspace":"default","position":78,"time":"2026-12-31T06:00:40.440Z","type":"ProposalDecided","actor":"$kernel","cause":77,"data":{"proposal":77,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 79, '{"v":1,"workspace":"default","position":79,"time":"2026-12-31T06:00:40.473Z","type":"ProposalSubmitted","actor":"card-trigger","data":{"agent":"card-trigger","tool":"pay"},"contentHash":"34aff4216a4741c7841f144c25c7a4aca1a1392708448ab2c05b151223f2b18e"}', '\xd312329b062646c593d7f3d1c6bcdf28', '{"args":{"amount":90000}}'),
	('default', 80, '{"v":1,"workspace":"default","position":80,"time":"2026-12-31T06:00:40.473Z","type":"ProposalDecided","actor":"$kernel","cause":79,"data":{"proposal":79,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 81, '{"v":1,"workspace":"default","position":81,"time":"2026-12-31T06:00:40.497Z","type":"ProposalSubmitted","actor":"card-words","data":{"agent":"card-words","tool":"pay"},"contentHash":"baadf93d7bb8b69e7695ed223cef4f889bab623e5208ca5eada06db10f940d86"}', '\xde638b0757025ebc95c334230aa429f0', '{"args":{}}'),
	('default', 82, '{"v":1,"workspace":"default","position":82,"time":"2026-12-31T06:00:40.497Z","type":"ProposalDecided","actor":"$kernel","cause":81,"data":{"proposal":81,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[27]}}', NULL, NULL),
	('default', 83, '{"v":1,"workspace":"default","position":83,"time":"2026-12-31T06:00:40.524Z","type":"ProposalSubmitted","actor":"multiple","data":{"agent":"multiple","tree":"t"},"contentHash":"b4817d7f69a220293b7aabd4382766d84181a5557fae4da43175c3ed73d930fb"}', '\x860d5ddfcb329ef81f90ae9b79af5aeb', '{"patch":[{"op":"add","path":"/multiple","value":1000001}]}'),
	('default', 84, '{"v":1,"workspace":"default","position":84,"time":"2026-12-31T06:00:40.524Z","type":"ProposalDecided","actor":"$kernel","cause":83,"data":{"proposal":83,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 85, '{"v":1,"workspace":"default","position":85,"time":"2026-12-31T06:00:40.541Z","type":"ProposalSubmitted","actor":"multiple","data":{"agent":"multiple","tree":"t"},"contentHash":"1070689d4bcdf4d04d0b792c038d14d69f6401890fba58d7a329083144bf7818"}', '\x00efb2c63bf340ae91c9da956e20618a', '{"patch":[{"op":"remove","path":"/multiple"}]}'),
	('default', 86, '{"v":1,"workspace":"default","position":86,"time":"2026-12-31T06:00:40.541Z","type":"ProposalDecided","actor":"$kernel","cause":85,"data":{"proposal":85,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 87, '{"v":1,"workspace":"default","position":87,"time":"2026-12-31T06:00:40.561Z","type":"ProposalSubmitted","actor":"nullable","data":{"agent":"nullable","tree":"t"},"contentHash":"345a59512025888e0f0c9bf52df48730a3871877b7dcb571243eba10e6399ba3"}', '\xab553cfb4164350f2d4241c8289b6262', '{"patch":[{"op":"add","path":"/nullable","value":null}]}'),
	('default', 88, '{"v":1,"workspace":"default","position":88,"time":"2026-12-31T06:00:40.561Z","type":"ProposalDecided","actor":"$kernel","cause":87,"data":{"proposal":87,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 89, '{"v":1,"workspace":"default","position":89,"time":"2026-12-31T06:00:40.582Z","type":"ProposalSubmitted","actor":"nullable","data":{"agent":"nullable","tree":"t"},"contentHash":"3642a7d64181addf7d9e77fcbdaeedb2aa176dbff16e5434bbbcae9f89977061"}', '\xf66ee9b2b0ce930fa85a7c2dfabd6855', '{"patch":[{"op":"remove","path":"/nullable"}]}'),
	('default', 90, '{"v":1,"workspace":"default","position":90,"time":"2026-12-31T06:00:40.582Z","type":"ProposalDecided","actor":"$kernel","cause":89,"data":{"proposal":89,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 91, '{"v":1,"workspace":"default","position":91,"time":"2026-12-31T06:00:40.613Z","type":"ProposalSubmitted","actor":"no-break-space","data":{"agent":"no-break-space","tree":"t"},"contentHash":"da43a99536161d285dfc0c37226cf5e99130990ac233d67c4f46e78f0ce9743a"}', '\x03d1bd0f0651adac4cd0e83952d03e8f', '{"patch":[{"op":"add","path":"/no-break-space","value":"a b"}]}'),
	('default', 92, '{"v":1,"workspace":"default","position":92,"time":"2026-12-31T06:00:40.613Z","type":"ProposalDecided","actor":"$kernel","cause":91,"data":{"proposal":91,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL),
	('default', 93, '{"v":1,"workspace":"default","position":93,"time":"2026-12-31T06:00:40.649Z","type":"ProposalSubmitted","actor":"no-break-space","data":{"agent":"no-break-space","tree":"t"},"contentHash":"0b85237bceebdfd9b70113a4d2f1e65dd905f918e4769ab8a842ff40d3a057ba"}', '\xef35e4f0c4dd92905be8349e5fe431aa', '{"patch":[{"op":"remove","path":"/no-break-space"}]}'),
	('default', 94, '{"v":1,"workspace":"default","position":94,"time":"2026-12-31T06:00:40.649Z","type":"ProposalDecided","actor":"$kernel","cause":93,"data":{"proposal":93,"rulesVersion":1,"policyVersion":44,"status":"APPROVED","allowedBy":[28]}}', NULL, NULL);


--
-- Data for Name: ledger_lookups; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ledger_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ledger_migrations VALUES
	(1, 1798156800000, 'CreateLedger1798156800000');


--
-- Data for Name: ledger_replacements; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: ledger_subtrees; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.ledger_subtrees VALUES
	('default', 32, '\x91f7ec8e23b8b7b79c0547cc153e2cfe20ec2786445d692e1b3a51db4c143edf');


--
-- Data for Name: snapshots; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: view_attempt_steps; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: view_attempts; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: view_cursors; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.view_cursors VALUES
	('default', 91, '27b0433b6c044567fad35efa1b78147d88fd955340c282c1d33dc15a51e26e4c');


--
-- Data for Name: view_late_terms; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: view_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.view_migrations VALUES
	(1, 1798156800000, 'Views_038411332f5336b3_1798156800000');


--
-- Data for Name: view_proposals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.view_proposals VALUES
	('default', 45, 1798696839999, 'number-text', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 46, NULL),
	('default', 47, 1798696840052, 'empty-int', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 48, NULL),
	('default', 49, 1798696840069, 'no-such-day', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 50, NULL),
	('default', 51, 1798696840082, 'true-text', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 52, NULL),
	('default', 53, 1798696840101, 'account-text', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 54, NULL),
	('default', 55, 1798696840120, 'has-text', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 56, NULL),
	('default', 57, 1798696840137, 'split', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 58, NULL),
	('default', 59, 1798696840169, 'emoji', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 60, NULL),
	('default', 61, 1798696840210, 'seconds', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 62, NULL),
	('default', 63, 1798696840266, 'time-zone', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 64, NULL),
	('default', 65, 1798696840309, 'backspace', 'APPROVED', NULL, NULL, 'tool:run', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 66, NULL),
	('default', 67, 1798696840333, 'letter-case', 'APPROVED', NULL, NULL, 'tool:Bash', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 68, NULL),
	('default', 69, 1798696840360, 'invisible', 'APPROVED', NULL, NULL, 'tool:bash', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 70, NULL),
	('default', 71, 1798696840374, 'brackets', 'APPROVED', NULL, NULL, 'tool:Bash', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 72, NULL),
	('default', 73, 1798696840393, 'accents', 'APPROVED', NULL, NULL, 'tree:t', '[["ePO4NcRHsXa"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 74, NULL),
	('default', 75, 1798696840417, 'accents', 'APPROVED', NULL, NULL, 'tree:t', '[["ePO4NcRHsXa"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 76, NULL),
	('default', 77, 1798696840440, 'card-value', 'APPROVED', NULL, NULL, 'tool:pay', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 78, NULL),
	('default', 79, 1798696840473, 'card-trigger', 'APPROVED', NULL, NULL, 'tool:pay', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 80, NULL),
	('default', 81, 1798696840497, 'card-words', 'APPROVED', NULL, NULL, 'tool:pay', NULL, NULL, NULL, NULL, NULL, 'grant:27', NULL, NULL, 82, NULL),
	('default', 83, 1798696840524, 'multiple', 'APPROVED', NULL, NULL, 'tree:t', '[["0BbZpyzqnkK"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 84, NULL),
	('default', 85, 1798696840541, 'multiple', 'APPROVED', NULL, NULL, 'tree:t', '[["0BbZpyzqnkK"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 86, NULL),
	('default', 87, 1798696840561, 'nullable', 'APPROVED', NULL, NULL, 'tree:t', '[["-rwGBlPBrWV"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 88, NULL),
	('default', 89, 1798696840582, 'nullable', 'APPROVED', NULL, NULL, 'tree:t', '[["-rwGBlPBrWV"]]', NULL, NULL, NULL, NULL, 'grant:28', NULL, NULL, 90, NULL);


--
-- Data for Name: view_terms; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.view_terms VALUES
	('default', 'type:WorkspaceCreated', 0, 0, 1),
	('default', 'actor:$server', 0, 0, 3),
	('default', 'type:PrincipalRegistered', 0, 0, 61603838),
	('default', 'actor:admin', 0, 0, 35184372088828),
	('default', 'type:CardSet', 0, 0, 5505024),
	('default', 'type:TreeCreated', 0, 0, 67108864),
	('default', 'type:GrantIssued', 0, 0, 17592051826688),
	('default', 'type:PolicySet', 0, 0, 17592186044416),
	('default', 'type:ProposalSubmitted', 0, 0, 175921860444160),
	('default', 'actor:number-text', 0, 0, 35184372088832),
	('default', 'agent:number-text', 0, 0, 35184372088832),
	('default', 'target:tool:run', 0, 0, 175921860444160),
	('default', 'type:ProposalDecided', 0, 0, 70368744177664),
	('default', 'actor:$kernel', 0, 0, 70368744177664),
	('default', 'status:APPROVED', 0, 0, 175921860444160),
	('default', 'grant:27', 0, 0, 175921860444160),
	('default', 'actor:empty-int', 0, 0, 140737488355328),
	('default', 'agent:empty-int', 0, 0, 140737488355328),
	('default', 'actor:no-such-day', 48, 48, 2),
	('default', 'agent:no-such-day', 48, 48, 2),
	('default', 'actor:true-text', 48, 48, 8),
	('default', 'agent:true-text', 48, 48, 8),
	('default', 'actor:account-text', 48, 48, 32),
	('default', 'agent:account-text', 48, 48, 32),
	('default', 'actor:has-text', 48, 48, 128),
	('default', 'agent:has-text', 48, 48, 128),
	('default', 'actor:split', 48, 48, 512),
	('default', 'agent:split', 48, 48, 512),
	('default', 'actor:emoji', 48, 48, 2048),
	('default', 'agent:emoji', 48, 48, 2048),
	('default', 'target:tool:run', 48, 48, 174762),
	('default', 'actor:seconds', 48, 48, 8192),
	('default', 'agent:seconds', 48, 48, 8192),
	('default', 'actor:time-zone', 48, 48, 32768),
	('default', 'agent:time-zone', 48, 48, 32768),
	('default', 'actor:backspace', 48, 48, 131072),
	('default', 'agent:backspace', 48, 48, 131072),
	('default', 'actor:letter-case', 48, 48, 524288),
	('default', 'agent:letter-case', 48, 48, 524288),
	('default', 'target:tool:Bash', 48, 48, 8912896),
	('default', 'actor:invisible', 48, 48, 2097152),
	('default', 'agent:invisible', 48, 48, 2097152),
	('default', 'target:tool:bash', 48, 48, 2097152),
	('default', 'actor:brackets', 48, 48, 8388608),
	('default', 'agent:brackets', 48, 48, 8388608),
	('default', 'type:ProposalSubmitted', 48, 48, 2932031007402),
	('default', 'actor:accents', 48, 48, 167772160),
	('default', 'agent:accents', 48, 48, 167772160),
	('default', 'target:tree:t', 48, 48, 2920745533440),
	('default', 'type:ProposalDecided', 48, 48, 5864062014805),
	('default', 'actor:$kernel', 48, 48, 5864062014805),
	('default', 'status:APPROVED', 48, 48, 2932031007402),
	('default', 'grant:28', 48, 48, 2920745533440),
	('default', 'actor:card-value', 48, 48, 536870912),
	('default', 'agent:card-value', 48, 48, 536870912),
	('default', 'target:tool:pay', 48, 48, 11274289152),
	('default', 'grant:27', 48, 48, 11285473962),
	('default', 'actor:card-trigger', 48, 48, 2147483648),
	('default', 'agent:card-trigger', 48, 48, 2147483648),
	('default', 'actor:card-words', 48, 48, 8589934592),
	('default', 'agent:card-words', 48, 48, 8589934592),
	('default', 'actor:multiple', 48, 48, 171798691840),
	('default', 'agent:multiple', 48, 48, 171798691840),
	('default', 'actor:nullable', 48, 48, 2748779069440),
	('default', 'agent:nullable', 48, 48, 2748779069440),
	('default', 'place:/1', 48, 48, 2920745533440),
	('default', 'place:ePO4NcRHsXa/1', 48, 48, 167772160),
	('default', 'place:0BbZpyzqnkK/1', 48, 48, 171798691840),
	('default', 'place:-rwGBlPBrWV/1', 48, 48, 2748779069440);


--
-- Data for Name: view_verdicts; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Name: ledger_migrations_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.ledger_migrations_id_seq', 1, true);


--
-- Name: view_migrations_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.view_migrations_id_seq', 1, true);


--
-- Name: ledger_migrations PK_315e1702b8ff74055a4e1e03a80; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_migrations
    ADD CONSTRAINT "PK_315e1702b8ff74055a4e1e03a80" PRIMARY KEY (id);


--
-- Name: view_terms PK_379a9572be590a718d6103e2a38; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_terms
    ADD CONSTRAINT "PK_379a9572be590a718d6103e2a38" PRIMARY KEY (workspace, term, sought);


--
-- Name: view_late_terms PK_51bb931b3b7ad5c9acb699616a4; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_late_terms
    ADD CONSTRAINT "PK_51bb931b3b7ad5c9acb699616a4" PRIMARY KEY (workspace, term, sought, event);


--
-- Name: job_parts PK_5fcd046d11e73bcf10d66886064; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job_parts
    ADD CONSTRAINT "PK_5fcd046d11e73bcf10d66886064" PRIMARY KEY (workspace, id, ordinal);


--
-- Name: view_attempt_steps PK_8a7c35c60348ad36e91128d8bed; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_attempt_steps
    ADD CONSTRAINT "PK_8a7c35c60348ad36e91128d8bed" PRIMARY KEY (workspace, "position");


--
-- Name: view_verdicts PK_c90bb2fbef87ec2ac811e9e65b2; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_verdicts
    ADD CONSTRAINT "PK_c90bb2fbef87ec2ac811e9e65b2" PRIMARY KEY (workspace, "position");


--
-- Name: view_cursors PK_d3ddd5388781ce02510497549cc; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_cursors
    ADD CONSTRAINT "PK_d3ddd5388781ce02510497549cc" PRIMARY KEY (workspace);


--
-- Name: view_proposals PK_d7ed4001566c841e1cfc3da67ed; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_proposals
    ADD CONSTRAINT "PK_d7ed4001566c841e1cfc3da67ed" PRIMARY KEY (workspace, "position");


--
-- Name: jobs PK_dd36884e1f881852658dbd377df; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT "PK_dd36884e1f881852658dbd377df" PRIMARY KEY (workspace, id);


--
-- Name: view_attempts PK_dd6f988959347b355c0f3d548e9; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_attempts
    ADD CONSTRAINT "PK_dd6f988959347b355c0f3d548e9" PRIMARY KEY (workspace, "position");


--
-- Name: view_migrations PK_f20309e8cdeac967851c7f17823; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.view_migrations
    ADD CONSTRAINT "PK_f20309e8cdeac967851c7f17823" PRIMARY KEY (id);


--
-- Name: ledger_checkpoints ledger_checkpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_checkpoints
    ADD CONSTRAINT ledger_checkpoints_pkey PRIMARY KEY (workspace);


--
-- Name: ledger_erasures ledger_erasures_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_erasures
    ADD CONSTRAINT ledger_erasures_pkey PRIMARY KEY (workspace, id);


--
-- Name: ledger_events ledger_events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_events
    ADD CONSTRAINT ledger_events_pkey PRIMARY KEY (workspace, "position");


--
-- Name: ledger_lookups ledger_lookups_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_lookups
    ADD CONSTRAINT ledger_lookups_pkey PRIMARY KEY (workspace, key, "position");


--
-- Name: ledger_replacements ledger_replacements_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_replacements
    ADD CONSTRAINT ledger_replacements_pkey PRIMARY KEY (workspace, "position", erasure);


--
-- Name: ledger_subtrees ledger_subtrees_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger_subtrees
    ADD CONSTRAINT ledger_subtrees_pkey PRIMARY KEY (workspace, middle);


--
-- Name: snapshots snapshots_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (workspace, erasure, size);


--
-- Name: ledger_workspaces; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ledger_workspaces ON public.ledger_events USING btree (workspace) WHERE ("position" = 0);


--
-- Name: view_attempt_steps_by_attempt; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_attempt_steps_by_attempt ON public.view_attempt_steps USING btree (workspace, attempt, "position");


--
-- Name: view_attempts_by_agent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_attempts_by_agent ON public.view_attempts USING btree (workspace, agent, "position");


--
-- Name: view_attempts_by_runtime; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_attempts_by_runtime ON public.view_attempts USING btree (workspace, runtime, "position");


--
-- Name: view_attempts_by_task; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_attempts_by_task ON public.view_attempts USING btree (workspace, task, "position");


--
-- Name: view_late_terms_by_position; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_late_terms_by_position ON public.view_late_terms USING btree (workspace, "position");


--
-- Name: view_proposals_by_attempt; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_attempt ON public.view_proposals USING btree (workspace, attempt, "position") WHERE (attempt IS NOT NULL);


--
-- Name: view_proposals_by_code; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_code ON public.view_proposals USING btree (workspace, code, "position") WHERE (code IS NOT NULL);


--
-- Name: view_proposals_by_decided_late; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_decided_late ON public.view_proposals USING btree (workspace, decided_late, "position") WHERE (decided_late IS NOT NULL);


--
-- Name: view_proposals_by_drill; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_drill ON public.view_proposals USING btree (workspace, drill, "position") WHERE (drill IS NOT NULL);


--
-- Name: view_proposals_by_pending; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_pending ON public.view_proposals USING btree (workspace, pending, "position") WHERE (pending IS NOT NULL);


--
-- Name: view_proposals_by_reference_digest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_reference_digest ON public.view_proposals USING btree (workspace, reference_digest, "position") WHERE (reference_digest IS NOT NULL);


--
-- Name: view_proposals_by_reviewer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_proposals_by_reviewer ON public.view_proposals USING btree (workspace, reviewer, "position") WHERE (reviewer IS NOT NULL);


--
-- Name: view_terms_by_position; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_terms_by_position ON public.view_terms USING btree (workspace, "position");


--
-- Name: view_verdicts_by_proposal; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_verdicts_by_proposal ON public.view_verdicts USING btree (workspace, proposal, "position");


--
-- Name: view_verdicts_by_truth; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX view_verdicts_by_truth ON public.view_verdicts USING btree (workspace, truth, "position") WHERE (truth IS NOT NULL);


--
-- Name: ledger_events ledger_events_append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER ledger_events_append_only BEFORE DELETE OR UPDATE OF workspace, "position", leaf OR TRUNCATE ON public.ledger_events FOR EACH STATEMENT EXECUTE FUNCTION public.ledger_refuse_change();


--
-- Name: ledger_lookups ledger_lookups_append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER ledger_lookups_append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.ledger_lookups FOR EACH STATEMENT EXECUTE FUNCTION public.ledger_refuse_change();


--
-- PostgreSQL database dump complete
--


