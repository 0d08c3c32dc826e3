-- prisma/schema.prisma says what the tables and columns mean.

CREATE TABLE foldwise.migration (
  name text PRIMARY KEY,
  applied_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE foldwise.setting (
  name text PRIMARY KEY,
  value text NOT NULL
);

CREATE TABLE foldwise.sweep (
  id serial PRIMARY KEY,
  name text NOT NULL,
  ordinal integer NOT NULL,
  identity text NOT NULL,
  source text NOT NULL,
  experiment text NOT NULL,
  setup text NOT NULL,
  starting_trials text,
  folder text NOT NULL,
  data_hash text,
  version text NOT NULL,
  results_version integer NOT NULL,
  objectives text[],
  directions text[],
  space text NOT NULL,
  metric_names text[],
  wanted integer NOT NULL,
  tags text[],
  note text,
  git_commit text,
  state text NOT NULL DEFAULT 'stopped'
    CHECK (state IN ('running', 'finished', 'stopped', 'cancelled', 'failed')),
  reason text,
  conclusion text,
  proposed integer NOT NULL DEFAULT 0,
  complete integer NOT NULL DEFAULT 0,
  pruned integer NOT NULL DEFAULT 0,
  failed integer NOT NULL DEFAULT 0,
  lease_number integer NOT NULL DEFAULT 0,
  lease_holder jsonb,
  lease_expires_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT clock_timestamp(),
  last_run_at timestamptz(6) NOT NULL DEFAULT clock_timestamp(),
  ended_at timestamptz(3)
) WITH (fillfactor = 50); -- Every batch of trials updates its sweep; free space keeps that in the page.
CREATE UNIQUE INDEX sweep_name_identity_key ON foldwise.sweep (name, identity);
CREATE UNIQUE INDEX sweep_name_ordinal_key ON foldwise.sweep (name, ordinal);

CREATE TABLE foldwise.trial (
  sweep_id integer REFERENCES foldwise.sweep ON DELETE CASCADE ON UPDATE CASCADE,
  number integer,
  params text NOT NULL,
  reference text,
  PRIMARY KEY (sweep_id, number)
);

CREATE TABLE foldwise.result (
  sweep_id integer REFERENCES foldwise.sweep ON DELETE CASCADE ON UPDATE CASCADE,
  number integer,
  outcome text NOT NULL,
  folds text NOT NULL,
  simulation text,
  PRIMARY KEY (sweep_id, number)
);
-- Postgres's compression is slow, and gains little on digits.
ALTER TABLE foldwise.result ALTER folds SET STORAGE EXTERNAL, ALTER simulation SET STORAGE EXTERNAL;

CREATE TABLE foldwise.score (
  sweep_id integer REFERENCES foldwise.sweep ON DELETE CASCADE ON UPDATE CASCADE,
  number integer,
  state text NOT NULL CHECK (state IN ('complete', 'pruned', 'failed')),
  tier smallint NOT NULL,
  value double precision,
  loss double precision,
  objective_values jsonb NOT NULL,
  params jsonb NOT NULL,
  metrics jsonb NOT NULL,
  PRIMARY KEY (sweep_id, number)
);
CREATE INDEX score_rank ON foldwise.score (sweep_id, tier, loss, number);
-- For the best trial of each model. Prisma's schema cannot state an index on an expression.
CREATE INDEX score_model_rank ON foldwise.score (sweep_id, (params ->> 'model'), tier, loss, number)
  WHERE params ->> 'model' IS NOT NULL;

CREATE TABLE foldwise.progress (
  sweep_id integer REFERENCES foldwise.sweep ON DELETE CASCADE ON UPDATE CASCADE,
  number integer,
  curves text NOT NULL,
  PRIMARY KEY (sweep_id, number)
);

CREATE TABLE foldwise.blob (
  hash text PRIMARY KEY,
  size bigint NOT NULL
);

CREATE TABLE foldwise.chunk (
  hash text REFERENCES foldwise.blob ON DELETE CASCADE ON UPDATE CASCADE,
  start bigint,
  bytes bytea NOT NULL,
  PRIMARY KEY (hash, start)
);
ALTER TABLE foldwise.chunk ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE foldwise.artifact (
  sweep_id integer REFERENCES foldwise.sweep ON DELETE CASCADE ON UPDATE CASCADE,
  trial integer,
  name text,
  media_type text NOT NULL,
  hash text NOT NULL REFERENCES foldwise.blob ON DELETE RESTRICT ON UPDATE CASCADE,
  PRIMARY KEY (sweep_id, trial, name)
);
CREATE INDEX artifact_hash_idx ON foldwise.artifact (hash);

CREATE TABLE foldwise.look (
  id serial PRIMARY KEY,
  identity text NOT NULL,
  trial integer NOT NULL,
  holdout text NOT NULL
);
CREATE UNIQUE INDEX look_identity_trial_key ON foldwise.look (identity, trial);

CREATE TABLE foldwise.worker (
  id text PRIMARY KEY,
  host text NOT NULL,
  pid integer NOT NULL,
  threads integer NOT NULL,
  busy integer NOT NULL,
  load double precision NOT NULL,
  version text NOT NULL,
  note text,
  started_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  seen_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- JSON text as jsonb, with U+001A for the NUL and lone surrogates that jsonb refuses. Escaped
-- backslashes are respelled first, so that what follows one is never taken for an escape.
CREATE FUNCTION foldwise.queryable(json_text text) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
  SELECT CASE
    WHEN strpos(json_text, '\u') = 0 THEN json_text
    ELSE regexp_replace(replace(json_text, '\\', '\u005c'), '\\u(0000|d[89a-f]..)', '\\u001a', 'g')
  END::jsonb
$$;

-- The views are the stable face of the store for people who write SQL. Each has a join or a WITH,
-- which makes Postgres refuse writes through it.

CREATE VIEW foldwise.sweeps AS
SELECT s.id AS sweep_id, s.name, s.ordinal,
  CASE WHEN s.state = 'running' AND s.lease_expires_at <= now() THEN 'stopped' ELSE s.state END AS state,
  s.reason, s.objectives, s.directions, s.wanted, s.complete, s.pruned, s.failed,
  coalesce(tied.number, best.number) AS best_trial, best.value AS best_value,
  s.tags, s.note, s.git_commit, s.data_hash, s.version, s.source,
  foldwise.queryable(s.experiment) AS experiment, foldwise.queryable(s.conclusion) AS conclusion,
  s.created_at, s.last_run_at, s.ended_at
FROM foldwise.sweep s
LEFT JOIN LATERAL (
  SELECT number, value, loss FROM foldwise.score
  WHERE sweep_id = s.id AND tier = 0 ORDER BY loss, number LIMIT 1
) best ON true
-- A tie on the first objective goes by the others in turn, so the best trial is on the Pareto front.
LEFT JOIN LATERAL (
  SELECT number FROM foldwise.score
  WHERE cardinality(s.directions) > 1 AND sweep_id = s.id AND tier = 0 AND loss = best.loss
  ORDER BY ARRAY(
    SELECT (objective_values ->> place::integer - 1)::double precision
      * CASE direction WHEN 'maximize' THEN -1 ELSE 1 END
    FROM unnest(s.directions) WITH ORDINALITY objective (direction, place) ORDER BY place
  ), number LIMIT 1
) tied ON true;

-- Each LIMIT forces a look-up by key. The planner takes a sweep that is newer than its statistics
-- for one row, and given plain joins would pair each trial with every other.
CREATE VIEW foldwise.trials AS
SELECT t.sweep_id, s.name, s.ordinal, t.number, coalesce(c.state, 'pending') AS state,
  c.value, c.objective_values, coalesce(c.params, foldwise.queryable(t.params)) AS params, c.metrics,
  (o.outcome ->> 'standardError')::double precision AS standard_error,
  (o.outcome ->> 'violation')::double precision AS violation,
  o.outcome -> 'failure' ->> 'cause' AS failure,
  o.outcome ->> 'worker' AS worker,
  to_timestamp((o.outcome ->> 'startedAt')::double precision / 1000) AS started_at,
  to_timestamp((o.outcome ->> 'finishedAt')::double precision / 1000) AS finished_at
FROM foldwise.trial t
JOIN foldwise.sweep s ON s.id = t.sweep_id
LEFT JOIN LATERAL (
  SELECT * FROM foldwise.score WHERE sweep_id = t.sweep_id AND number = t.number LIMIT 1
) c ON true
LEFT JOIN LATERAL (
  SELECT foldwise.queryable(outcome) AS outcome FROM foldwise.result
  WHERE sweep_id = t.sweep_id AND number = t.number LIMIT 1
) o ON true;

CREATE VIEW foldwise.folds AS
SELECT r.sweep_id, s.name, s.ordinal, r.number, f.place::integer - 1 AS fold, f.metrics
FROM foldwise.result r
JOIN foldwise.sweep s ON s.id = r.sweep_id,
jsonb_array_elements(foldwise.queryable(r.folds)) WITH ORDINALITY f (metrics, place);

CREATE VIEW foldwise.simulations AS
SELECT r.sweep_id, s.name, s.ordinal, r.number,
  foldwise.queryable(r.simulation) -> 'blocks' AS blocks,
  foldwise.queryable(r.simulation) -> 'repeats' AS repeats
FROM foldwise.result r
JOIN foldwise.sweep s ON s.id = r.sweep_id
WHERE r.simulation IS NOT NULL;

CREATE VIEW foldwise.artifacts AS
SELECT a.sweep_id, s.name, s.ordinal, a.trial AS number, a.name AS artifact, a.media_type, b.size
FROM foldwise.artifact a
JOIN foldwise.sweep s ON s.id = a.sweep_id
JOIN foldwise.blob b USING (hash);

CREATE VIEW foldwise.workers AS
WITH known AS (SELECT * FROM foldwise.worker)
SELECT host, pid, threads, busy, load, version, note, started_at, seen_at FROM known;
