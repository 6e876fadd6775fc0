-- The part of a day's stamp that came from writes of conversions alone. The rest is the stamp of its clicks.
ALTER TABLE writes ADD COLUMN conversion_stamp BIGINT DEFAULT 0;

-- A build now holds one kind of content for one scope, and is valid at the stamp in valid_at. The column "stamp" stays 0,
-- so a process of an earlier release takes no such build for one of its own. Earlier builds have version 0, and are replaced.
ALTER TABLE builds ADD COLUMN scope BIGINT DEFAULT 0;
ALTER TABLE builds ADD COLUMN content VARCHAR DEFAULT '';
ALTER TABLE builds ADD COLUMN version BIGINT DEFAULT 0;
ALTER TABLE builds ADD COLUMN valid_at BIGINT DEFAULT 0;

-- A conversion's name, and whether it is the first of that name on its click.
ALTER TABLE credits ADD COLUMN name VARCHAR DEFAULT '';
ALTER TABLE credits ADD COLUMN is_first_of_name BIGINT DEFAULT 0;

-- Each row is one use of a scope, from first_day on. The definition is JSON.
CREATE TABLE scopes (
    workspace  BIGINT NOT NULL,
    scope      BIGINT NOT NULL,
    first_day  BIGINT NOT NULL,
    used_at    BIGINT NOT NULL,
    definition VARCHAR NOT NULL
);

-- The rollups of scopes have tables of their own, so that a view with no filter reads none of their rows.
CREATE TABLE scoped_slots (
    workspace  BIGINT NOT NULL,
    scope      BIGINT NOT NULL,
    build      BIGINT NOT NULL,
    day        BIGINT NOT NULL,
    traffic    VARCHAR NOT NULL,
    time       BIGINT NOT NULL,
    clicks     BIGINT NOT NULL,
    arrivals   BIGINT NOT NULL,
    departures BIGINT NOT NULL
);

CREATE TABLE scoped_rollups (
    workspace      BIGINT NOT NULL,
    scope          BIGINT NOT NULL,
    build          BIGINT NOT NULL,
    day            BIGINT NOT NULL,
    dimension      VARCHAR NOT NULL,
    value          VARCHAR NOT NULL,
    number         BIGINT NOT NULL,
    human_clicks   BIGINT NOT NULL,
    bot_clicks     BIGINT NOT NULL,
    human_visitors BIGINT NOT NULL,
    bot_visitors   BIGINT NOT NULL,
    all_visitors   BIGINT NOT NULL
);

CREATE TABLE scoped_earnings (
    workspace   BIGINT NOT NULL,
    scope       BIGINT NOT NULL,
    build       BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    dimension   VARCHAR NOT NULL,
    value       VARCHAR NOT NULL,
    number      BIGINT NOT NULL,
    is_bot      BIGINT NOT NULL,
    currency    VARCHAR NOT NULL,
    conversions BIGINT NOT NULL,
    converted   BIGINT NOT NULL,
    revenue     BIGINT NOT NULL
);
