-- Times are Unix milliseconds and days count from 1970-01-01, so that no zone setting can shift them.

CREATE TABLE clicks (
    workspace    BIGINT NOT NULL,
    day          BIGINT NOT NULL,
    link         BIGINT NOT NULL,
    time         BIGINT NOT NULL,
    id           UBIGINT NOT NULL,
    domain       BIGINT NOT NULL,
    visitor      UBIGINT NOT NULL,
    imported     BOOLEAN NOT NULL,
    destination  VARCHAR NOT NULL,
    rule         VARCHAR NOT NULL,
    variant      VARCHAR NOT NULL,
    "trigger"    VARCHAR NOT NULL,
    country      VARCHAR NOT NULL,
    region       VARCHAR NOT NULL,
    city         VARCHAR NOT NULL,
    network      VARCHAR NOT NULL,
    language     VARCHAR NOT NULL,
    device       VARCHAR NOT NULL,
    os           VARCHAR NOT NULL,
    browser      VARCHAR NOT NULL,
    app          VARCHAR NOT NULL,
    referrer     VARCHAR NOT NULL,
    channel      VARCHAR NOT NULL,
    utm_source   VARCHAR NOT NULL,
    utm_medium   VARCHAR NOT NULL,
    utm_campaign VARCHAR NOT NULL,
    utm_term     VARCHAR NOT NULL,
    utm_content  VARCHAR NOT NULL,
    bot          VARCHAR NOT NULL,
    bot_reason   VARCHAR NOT NULL
);

-- The day, link and time are those of the click.
CREATE TABLE conversions (
    workspace    BIGINT NOT NULL,
    id           UBIGINT NOT NULL,
    day          BIGINT NOT NULL,
    link         BIGINT NOT NULL,
    time         BIGINT NOT NULL,
    click        UBIGINT NOT NULL,
    converted_at BIGINT NOT NULL,
    name         VARCHAR NOT NULL,
    external_id  VARCHAR NOT NULL,
    amount       BIGINT NOT NULL,
    currency     VARCHAR NOT NULL
);

-- A day's stamp is begun + finished.
CREATE TABLE writes (
    workspace   BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    begun       BIGINT NOT NULL,
    finished    BIGINT NOT NULL,
    conversions BIGINT NOT NULL,
    written_at  BIGINT NOT NULL
);

CREATE TABLE builds (
    workspace BIGINT NOT NULL,
    day       BIGINT NOT NULL,
    build     BIGINT NOT NULL,
    stamp     BIGINT NOT NULL
);

CREATE TABLE slots (
    workspace  BIGINT NOT NULL,
    build      BIGINT NOT NULL,
    day        BIGINT NOT NULL,
    traffic    VARCHAR NOT NULL,
    time       BIGINT NOT NULL,
    clicks     BIGINT NOT NULL,
    arrivals   BIGINT NOT NULL,
    departures BIGINT NOT NULL
);

CREATE TABLE rollups (
    workspace      BIGINT NOT NULL,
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

CREATE TABLE credits (
    workspace    BIGINT NOT NULL,
    day          BIGINT NOT NULL,
    build        BIGINT NOT NULL,
    link         BIGINT NOT NULL,
    time         BIGINT NOT NULL,
    domain       BIGINT NOT NULL,
    currency     VARCHAR NOT NULL,
    amount       BIGINT NOT NULL,
    is_first     BIGINT NOT NULL,
    destination  VARCHAR NOT NULL,
    rule         VARCHAR NOT NULL,
    variant      VARCHAR NOT NULL,
    "trigger"    VARCHAR NOT NULL,
    country      VARCHAR NOT NULL,
    region       VARCHAR NOT NULL,
    city         VARCHAR NOT NULL,
    network      VARCHAR NOT NULL,
    language     VARCHAR NOT NULL,
    device       VARCHAR NOT NULL,
    os           VARCHAR NOT NULL,
    browser      VARCHAR NOT NULL,
    app          VARCHAR NOT NULL,
    referrer     VARCHAR NOT NULL,
    channel      VARCHAR NOT NULL,
    utm_source   VARCHAR NOT NULL,
    utm_medium   VARCHAR NOT NULL,
    utm_campaign VARCHAR NOT NULL,
    utm_term     VARCHAR NOT NULL,
    utm_content  VARCHAR NOT NULL,
    bot          VARCHAR NOT NULL,
    bot_reason   VARCHAR NOT NULL
);
