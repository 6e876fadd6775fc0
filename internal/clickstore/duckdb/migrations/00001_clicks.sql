-- Times are Unix milliseconds and days count from 1970-01-01, so that no zone setting can shift them.

-- An attribute's column holds a code from this table, or 0 for the empty text. The hash is the value's XXH3.
CREATE TABLE texts (
    attribute VARCHAR NOT NULL,
    code      UINTEGER NOT NULL,
    hash      UBIGINT NOT NULL,
    value     VARCHAR NOT NULL
);

CREATE TABLE clicks (
    workspace    BIGINT NOT NULL,
    day          BIGINT NOT NULL,
    link         BIGINT NOT NULL,
    time         BIGINT NOT NULL,
    id           UBIGINT NOT NULL,
    domain       BIGINT NOT NULL,
    visitor      UBIGINT NOT NULL,
    imported     BOOLEAN NOT NULL,
    destination  UINTEGER NOT NULL,
    rule         UINTEGER NOT NULL,
    variant      UINTEGER NOT NULL,
    "trigger"    UINTEGER NOT NULL,
    country      UINTEGER NOT NULL,
    region       UINTEGER NOT NULL,
    city         UINTEGER NOT NULL,
    network      UINTEGER NOT NULL,
    language     UINTEGER NOT NULL,
    device       UINTEGER NOT NULL,
    os           UINTEGER NOT NULL,
    browser      UINTEGER NOT NULL,
    app          UINTEGER NOT NULL,
    referrer     UINTEGER NOT NULL,
    channel      UINTEGER NOT NULL,
    utm_source   UINTEGER NOT NULL,
    utm_medium   UINTEGER NOT NULL,
    utm_campaign UINTEGER NOT NULL,
    utm_term     UINTEGER NOT NULL,
    utm_content  UINTEGER NOT NULL,
    bot          UINTEGER NOT NULL,
    bot_reason   UINTEGER NOT NULL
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
    destination  UINTEGER NOT NULL,
    rule         UINTEGER NOT NULL,
    variant      UINTEGER NOT NULL,
    "trigger"    UINTEGER NOT NULL,
    country      UINTEGER NOT NULL,
    region       UINTEGER NOT NULL,
    city         UINTEGER NOT NULL,
    network      UINTEGER NOT NULL,
    language     UINTEGER NOT NULL,
    device       UINTEGER NOT NULL,
    os           UINTEGER NOT NULL,
    browser      UINTEGER NOT NULL,
    app          UINTEGER NOT NULL,
    referrer     UINTEGER NOT NULL,
    channel      UINTEGER NOT NULL,
    utm_source   UINTEGER NOT NULL,
    utm_medium   UINTEGER NOT NULL,
    utm_campaign UINTEGER NOT NULL,
    utm_term     UINTEGER NOT NULL,
    utm_content  UINTEGER NOT NULL,
    bot          UINTEGER NOT NULL,
    bot_reason   UINTEGER NOT NULL
);

CREATE TABLE earnings (
    workspace   BIGINT NOT NULL,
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
