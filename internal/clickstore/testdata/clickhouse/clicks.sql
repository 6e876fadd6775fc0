-- The clicks of one day, as an export reads them.

SELECT workspace, link, time, id, domain, visitor, imported, signs, coalesce(revision, '') AS revised,
    "destination", "rule", "variant", "trigger", "country", "region", "city", "network",
    "language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
    "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
FROM clicks FINAL
WHERE workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
    AND bot = ''
    AND day BETWEEN 20175 AND 20175
    AND true
ORDER BY time, link, id;
