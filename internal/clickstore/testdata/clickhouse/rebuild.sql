-- Rolling up one day.

INSERT INTO builds (workspace, day, build, stamp) VALUES (1, 20174, 1020174, 0);

INSERT INTO slots (workspace, build, day, traffic, time, clicks, arrivals, departures)
SELECT 1 AS workspace, 1000000 + day AS build, day, traffic, time, clicks, arrivals, departures
FROM (
    SELECT day, traffic, day * 86400000 + slot * 900000 AS time,
        sum(clicks) AS clicks, sum(arrivals) AS arrivals, sum(departures) AS departures
    FROM (
        SELECT day, traffic, slot, clicks, 0 AS arrivals, 0 AS departures
        FROM (
            SELECT day, human, slot, count(*) AS clicks
            FROM (
                SELECT day, visitor, bot = '' AS human, CAST(intDiv((time - day * 86400000), 900000) AS SMALLINT) AS slot
                FROM clicks FINAL
                WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            ) AS timed
            GROUP BY day, human, slot
        ) AS counted
        CROSS JOIN (SELECT 'human' AS traffic UNION ALL SELECT 'bot' UNION ALL SELECT 'all') AS kinds
        WHERE traffic = 'all' OR (traffic = 'human') = human
        UNION ALL
        SELECT day, traffic,
            CASE
                WHEN traffic = 'human' AND arriving THEN human_first
                WHEN traffic = 'human' THEN human_last
                WHEN traffic = 'bot' AND arriving THEN bot_first
                WHEN traffic = 'bot' THEN bot_last
                WHEN arriving THEN coalesce(least(human_first, bot_first), human_first, bot_first)
                ELSE coalesce(greatest(human_last, bot_last), human_last, bot_last)
            END AS slot,
            0 AS clicks,
            CASE WHEN arriving THEN visitors ELSE 0 END AS arrivals,
            CASE WHEN arriving THEN 0 ELSE visitors END AS departures
        FROM (
            SELECT day, human_first, human_last, bot_first, bot_last, count(*) AS visitors
            FROM (
                SELECT day,
                    min(CASE WHEN human THEN slot END) AS human_first, max(CASE WHEN human THEN slot END) AS human_last,
                    min(CASE WHEN NOT human THEN slot END) AS bot_first, max(CASE WHEN NOT human THEN slot END) AS bot_last
                FROM (
                    SELECT day, visitor, bot = '' AS human, CAST(intDiv((time - day * 86400000), 900000) AS SMALLINT) AS slot
                    FROM clicks FINAL
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
                ) AS timed
                WHERE visitor <> 0
                GROUP BY day, visitor
            ) AS visits
            GROUP BY day, human_first, human_last, bot_first, bot_last
        ) AS stays
        CROSS JOIN (SELECT 'human' AS traffic UNION ALL SELECT 'bot' UNION ALL SELECT 'all') AS kinds
        CROSS JOIN (SELECT true AS arriving UNION ALL SELECT false) AS ends
    ) AS parts
    WHERE slot IS NOT NULL
    GROUP BY day, traffic, slot
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("link") = 0 THEN 'link'
            WHEN grouping("domain") = 0 THEN 'domain'
            WHEN grouping("imported_link") = 0 THEN 'imported_link'
            WHEN grouping("destination") = 0 THEN 'destination'
            WHEN grouping("rule") = 0 THEN 'rule'
            WHEN grouping("variant") = 0 THEN 'variant'
            WHEN grouping("trigger") = 0 THEN 'trigger'
            WHEN grouping("country") = 0 THEN 'country'
            WHEN grouping("region") = 0 THEN 'region'
            WHEN grouping("city") = 0 THEN 'city'
            WHEN grouping("network") = 0 THEN 'network'
            WHEN grouping("language") = 0 THEN 'language'
            WHEN grouping("device") = 0 THEN 'device'
            WHEN grouping("os") = 0 THEN 'os'
            WHEN grouping("browser") = 0 THEN 'browser'
            WHEN grouping("app") = 0 THEN 'app'
            WHEN grouping("referrer") = 0 THEN 'referrer'
            WHEN grouping("channel") = 0 THEN 'channel'
            WHEN grouping("utm_source") = 0 THEN 'utm_source'
            WHEN grouping("utm_medium") = 0 THEN 'utm_medium'
            WHEN grouping("utm_campaign") = 0 THEN 'utm_campaign'
            WHEN grouping("utm_term") = 0 THEN 'utm_term'
            WHEN grouping("utm_content") = 0 THEN 'utm_content'
            WHEN grouping("bot") = 0 THEN 'bot'
            WHEN grouping("bot_reason") = 0 THEN 'bot_reason'
            ELSE ''
        END AS dimension,
        CASE
            WHEN grouping("destination") = 0 THEN "destination"
            WHEN grouping("rule") = 0 THEN "rule"
            WHEN grouping("variant") = 0 THEN "variant"
            WHEN grouping("trigger") = 0 THEN "trigger"
            WHEN grouping("country") = 0 THEN "country"
            WHEN grouping("region") = 0 THEN "region"
            WHEN grouping("city") = 0 THEN "city"
            WHEN grouping("network") = 0 THEN "network"
            WHEN grouping("language") = 0 THEN "language"
            WHEN grouping("device") = 0 THEN "device"
            WHEN grouping("os") = 0 THEN "os"
            WHEN grouping("browser") = 0 THEN "browser"
            WHEN grouping("app") = 0 THEN "app"
            WHEN grouping("referrer") = 0 THEN "referrer"
            WHEN grouping("channel") = 0 THEN "channel"
            WHEN grouping("utm_source") = 0 THEN "utm_source"
            WHEN grouping("utm_medium") = 0 THEN "utm_medium"
            WHEN grouping("utm_campaign") = 0 THEN "utm_campaign"
            WHEN grouping("utm_term") = 0 THEN "utm_term"
            WHEN grouping("utm_content") = 0 THEN "utm_content"
            WHEN grouping("bot") = 0 THEN "bot"
            WHEN grouping("bot_reason") = 0 THEN "bot_reason"
            ELSE ''
        END AS value,
        CASE
            WHEN grouping("link") = 0 THEN "link"
            WHEN grouping("domain") = 0 THEN "domain"
            WHEN grouping("imported_link") = 0 THEN "imported_link"
            ELSE 0
        END AS number,
        sum(is_human) AS human_clicks,
        count(*) - sum(is_human) AS bot_clicks,
        sum(human_once) + count(DISTINCT visitor) FILTER (WHERE human_again) AS human_visitors,
        sum(bot_once) + count(DISTINCT visitor) FILTER (WHERE bot_again) AS bot_visitors,
        sum(human_once) + sum(bot_once) + count(DISTINCT visitor) FILTER (WHERE again) AS all_visitors
    FROM (
        SELECT *, CAST(human AS BIGINT) AS is_human,
            CAST(visitor <> 0 AND NOT again AND human AS BIGINT) AS human_once,
            CAST(visitor <> 0 AND NOT again AND NOT human AS BIGINT) AS bot_once,
            again AND human AS human_again,
            again AND NOT human AS bot_again
        FROM (
            SELECT day, link, domain, CASE WHEN imported THEN link ELSE 0 END AS imported_link,
                "destination", "rule", "variant", "trigger", "country", "region", "city", "network",
                "language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
                "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason",
                visitor, bot = '' AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks FINAL
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "link"),
        (day, "domain"),
        (day, "imported_link"),
        (day, "destination"),
        (day, "rule"),
        (day, "variant"),
        (day, "trigger"),
        (day, "country"),
        (day, "region"),
        (day, "city"),
        (day, "network"),
        (day, "language"),
        (day, "device"),
        (day, "os"),
        (day, "browser"),
        (day, "app"),
        (day, "referrer"),
        (day, "channel"),
        (day, "utm_source"),
        (day, "utm_medium"),
        (day, "utm_campaign"),
        (day, "utm_term"),
        (day, "utm_content"),
        (day, "bot"),
        (day, "bot_reason")
    )
) AS summarized;

INSERT INTO credits (workspace, build, day, link, time, domain, currency, amount, is_first,
"destination", "rule", "variant", "trigger", "country", "region", "city", "network",
"language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
"utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason")
SELECT 1 AS workspace, 1000000 + day AS build, day, link, time, domain, currency, amount, is_first,
"destination", "rule", "variant", "trigger", "country", "region", "city", "network",
"language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
"utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
FROM (
    SELECT day, link, time, domain, currency, amount, is_first,
        "destination", "rule", "variant", "trigger", "country", "region", "city", "network",
        "language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
        "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
    FROM (
        SELECT * FROM clicks FINAL
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            AND true
            AND id IN (SELECT click FROM conversions WHERE workspace = 1 AND day BETWEEN 20174 AND 20174)
    ) AS clicked
    JOIN (
        SELECT link AS click_link, time AS click_time, click AS click_id, currency, amount,
            CAST(row_number() OVER (PARTITION BY link, time, click ORDER BY amount DESC, id) = 1 AND amount >= 0 AS BIGINT) AS is_first
        FROM conversions FINAL
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
    ) AS converted
    ON clicked.id = converted.click_id AND clicked.link = converted.click_link AND clicked.time = converted.click_time
) AS summarized;

INSERT INTO earnings (workspace, build, day, dimension, value, number, is_bot, currency, conversions, converted, revenue)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, is_bot, currency, conversions, converted, revenue
FROM (
    SELECT day,
        CASE
            WHEN grouping("link") = 0 THEN 'link'
            WHEN grouping("domain") = 0 THEN 'domain'
            WHEN grouping("slot") = 0 THEN 'slot'
            WHEN grouping("destination") = 0 THEN 'destination'
            WHEN grouping("rule") = 0 THEN 'rule'
            WHEN grouping("variant") = 0 THEN 'variant'
            WHEN grouping("trigger") = 0 THEN 'trigger'
            WHEN grouping("country") = 0 THEN 'country'
            WHEN grouping("region") = 0 THEN 'region'
            WHEN grouping("city") = 0 THEN 'city'
            WHEN grouping("network") = 0 THEN 'network'
            WHEN grouping("language") = 0 THEN 'language'
            WHEN grouping("device") = 0 THEN 'device'
            WHEN grouping("os") = 0 THEN 'os'
            WHEN grouping("browser") = 0 THEN 'browser'
            WHEN grouping("app") = 0 THEN 'app'
            WHEN grouping("referrer") = 0 THEN 'referrer'
            WHEN grouping("channel") = 0 THEN 'channel'
            WHEN grouping("utm_source") = 0 THEN 'utm_source'
            WHEN grouping("utm_medium") = 0 THEN 'utm_medium'
            WHEN grouping("utm_campaign") = 0 THEN 'utm_campaign'
            WHEN grouping("utm_term") = 0 THEN 'utm_term'
            WHEN grouping("utm_content") = 0 THEN 'utm_content'
            WHEN grouping("bot") = 0 THEN 'bot'
            WHEN grouping("bot_reason") = 0 THEN 'bot_reason'
            ELSE ''
        END AS dimension,
        CASE
            WHEN grouping("destination") = 0 THEN "destination"
            WHEN grouping("rule") = 0 THEN "rule"
            WHEN grouping("variant") = 0 THEN "variant"
            WHEN grouping("trigger") = 0 THEN "trigger"
            WHEN grouping("country") = 0 THEN "country"
            WHEN grouping("region") = 0 THEN "region"
            WHEN grouping("city") = 0 THEN "city"
            WHEN grouping("network") = 0 THEN "network"
            WHEN grouping("language") = 0 THEN "language"
            WHEN grouping("device") = 0 THEN "device"
            WHEN grouping("os") = 0 THEN "os"
            WHEN grouping("browser") = 0 THEN "browser"
            WHEN grouping("app") = 0 THEN "app"
            WHEN grouping("referrer") = 0 THEN "referrer"
            WHEN grouping("channel") = 0 THEN "channel"
            WHEN grouping("utm_source") = 0 THEN "utm_source"
            WHEN grouping("utm_medium") = 0 THEN "utm_medium"
            WHEN grouping("utm_campaign") = 0 THEN "utm_campaign"
            WHEN grouping("utm_term") = 0 THEN "utm_term"
            WHEN grouping("utm_content") = 0 THEN "utm_content"
            WHEN grouping("bot") = 0 THEN "bot"
            WHEN grouping("bot_reason") = 0 THEN "bot_reason"
            ELSE ''
        END AS value,
        CASE
            WHEN grouping("link") = 0 THEN "link"
            WHEN grouping("domain") = 0 THEN "domain"
            WHEN grouping("slot") = 0 THEN "slot"
            ELSE 0
        END AS number,
        is_bot, currency, sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END) AS conversions, sum(is_first) AS converted, sum(amount) AS revenue
    FROM (
        SELECT *, CAST(NOT (bot = '') AS BIGINT) AS is_bot, day * 86400000 + intDiv((time - day * 86400000), 900000) * 900000 AS slot
        FROM credits
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND build = 1000000 + day
    ) AS timed
    GROUP BY GROUPING SETS (
        (day, is_bot, currency, "link"),
        (day, is_bot, currency, "domain"),
        (day, is_bot, currency, "slot"),
        (day, is_bot, currency, "destination"),
        (day, is_bot, currency, "rule"),
        (day, is_bot, currency, "variant"),
        (day, is_bot, currency, "trigger"),
        (day, is_bot, currency, "country"),
        (day, is_bot, currency, "region"),
        (day, is_bot, currency, "city"),
        (day, is_bot, currency, "network"),
        (day, is_bot, currency, "language"),
        (day, is_bot, currency, "device"),
        (day, is_bot, currency, "os"),
        (day, is_bot, currency, "browser"),
        (day, is_bot, currency, "app"),
        (day, is_bot, currency, "referrer"),
        (day, is_bot, currency, "channel"),
        (day, is_bot, currency, "utm_source"),
        (day, is_bot, currency, "utm_medium"),
        (day, is_bot, currency, "utm_campaign"),
        (day, is_bot, currency, "utm_term"),
        (day, is_bot, currency, "utm_content"),
        (day, is_bot, currency, "bot"),
        (day, is_bot, currency, "bot_reason")
    )
) AS summarized;

INSERT INTO builds (workspace, day, build, stamp) VALUES (1, 20174, 1020174, 2);
