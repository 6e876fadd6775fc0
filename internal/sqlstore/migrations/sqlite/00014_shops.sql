-- +goose Up
-- The addresses that Stripe and Shopify send events to. The secret is kept whole, since checking a signature needs it.
CREATE TABLE integrations (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    token        TEXT NOT NULL UNIQUE,
    secret       TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    rejected_at  INTEGER NOT NULL
);

-- What is kept of each received event, and what became of it. due_at is 0 unless the job has work on the event.
CREATE TABLE shop_events (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id     INTEGER NOT NULL,
    integration_id   INTEGER NOT NULL,
    event_key        TEXT NOT NULL,
    type             TEXT NOT NULL,
    received_at      INTEGER NOT NULL,
    deliveries       INTEGER NOT NULL,
    action           TEXT NOT NULL,
    reference        TEXT NOT NULL,
    name             TEXT NOT NULL,
    sale             TEXT NOT NULL,
    payment          TEXT NOT NULL,
    customer_id      TEXT NOT NULL,
    click_id         TEXT NOT NULL,
    amount           INTEGER NOT NULL,
    currency         TEXT NOT NULL,
    charged          INTEGER NOT NULL,
    charged_currency TEXT NOT NULL,
    outcome          TEXT NOT NULL,
    reason           TEXT NOT NULL,
    refusal          TEXT NOT NULL,
    conversion_id    INTEGER NOT NULL,
    due_at           INTEGER NOT NULL,
    judged_at        INTEGER NOT NULL
);
CREATE UNIQUE INDEX shop_events_key ON shop_events (integration_id, event_key);
CREATE INDEX shop_events_list ON shop_events (integration_id, id);
CREATE INDEX shop_events_outcome ON shop_events (integration_id, outcome, id);
CREATE INDEX shop_events_age ON shop_events (integration_id, outcome, received_at);
CREATE INDEX shop_events_due ON shop_events (due_at);
CREATE INDEX shop_events_sale ON shop_events (workspace_id, sale);
CREATE INDEX shop_events_payment ON shop_events (workspace_id, payment);
CREATE INDEX shop_events_customer ON shop_events (workspace_id, customer_id);
