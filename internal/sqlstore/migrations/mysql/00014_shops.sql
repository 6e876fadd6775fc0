-- +goose NO TRANSACTION
-- +goose Up
-- The addresses that Stripe and Shopify send events to. The secret is kept whole, since checking a signature needs it.
CREATE TABLE IF NOT EXISTS integrations (
    id           BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id BIGINT NOT NULL,
    kind         VARBINARY(16) NOT NULL,
    token        VARBINARY(64) NOT NULL UNIQUE,
    secret       VARBINARY(255) NOT NULL,
    created_at   BIGINT NOT NULL,
    rejected_at  BIGINT NOT NULL
) CHARSET utf8mb4;

-- What is kept of each received event, and what became of it. due_at is 0 unless the job has work on the event.
CREATE TABLE IF NOT EXISTS shop_events (
    id               BIGINT PRIMARY KEY AUTO_INCREMENT,
    workspace_id     BIGINT NOT NULL,
    integration_id   BIGINT NOT NULL,
    event_key        VARBINARY(255) NOT NULL,
    type             VARBINARY(255) NOT NULL,
    received_at      BIGINT NOT NULL,
    deliveries       BIGINT NOT NULL,
    action           VARBINARY(16) NOT NULL,
    reference        VARBINARY(255) NOT NULL,
    name             VARBINARY(16) NOT NULL,
    sale             VARBINARY(255) NOT NULL,
    payment          VARBINARY(255) NOT NULL,
    customer_id      VARBINARY(255) NOT NULL,
    click_id         VARBINARY(255) NOT NULL,
    amount           BIGINT NOT NULL,
    currency         VARBINARY(3) NOT NULL,
    charged          BIGINT NOT NULL,
    charged_currency VARBINARY(3) NOT NULL,
    outcome          VARBINARY(16) NOT NULL,
    reason           VARBINARY(64) NOT NULL,
    refusal          TEXT NOT NULL,
    conversion_id    BIGINT NOT NULL,
    due_at           BIGINT NOT NULL,
    judged_at        BIGINT NOT NULL,
    UNIQUE INDEX shop_events_key (integration_id, event_key),
    INDEX shop_events_list (integration_id, id),
    INDEX shop_events_outcome (integration_id, outcome, id),
    INDEX shop_events_age (integration_id, outcome, received_at),
    INDEX shop_events_due (due_at),
    INDEX shop_events_sale (workspace_id, sale),
    INDEX shop_events_payment (workspace_id, payment),
    INDEX shop_events_customer (workspace_id, customer_id)
) CHARSET utf8mb4;
