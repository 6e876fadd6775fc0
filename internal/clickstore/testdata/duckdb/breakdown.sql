-- The top countries over two days, of which the first is rolled up.

SELECT group_key, total_clicks, total_visitors, total_conversions, total_converted, total_revenue
FROM (
    SELECT named.value AS group_key, total_clicks, total_visitors, total_conversions, total_converted, total_revenue
    FROM (SELECT code, value FROM texts WHERE attribute = 'country' UNION ALL SELECT 0 AS code, '' AS value) AS named
    JOIN (
        SELECT group_key,
            CAST(sum(clicks) AS BIGINT) AS total_clicks,
            CAST(sum(visitors) AS BIGINT) AS total_visitors,
            CAST(sum(conversions) AS BIGINT) AS total_conversions,
            CAST(sum(converted) AS BIGINT) AS total_converted,
            coalesce(string_agg(CASE WHEN revenue_currency <> '' THEN concat(revenue_currency, '=', CAST(revenue AS VARCHAR)) END, ' '), '') AS total_revenue
        FROM (
            SELECT group_key, revenue_currency, sum(clicks) AS clicks, sum(visitors) AS visitors,
                sum(conversions) AS conversions, sum(converted) AS converted, sum(revenue) AS revenue
            FROM (
                SELECT number AS group_key,
                    CAST(sum(human_clicks) AS BIGINT) AS clicks,
                    CAST(sum(human_visitors) AS BIGINT) AS visitors,
                    CAST(0 AS BIGINT) AS conversions, CAST(0 AS BIGINT) AS converted,
                    '' AS revenue_currency, CAST(0 AS BIGINT) AS revenue
                FROM rollups
                WHERE workspace = 1 AND dimension = 'country'
                    AND human_clicks > 0
                    AND day BETWEEN 20174 AND 20174 AND build BETWEEN 1020174 AND 1020174
                GROUP BY group_key
                UNION ALL
                SELECT "country" AS group_key,
                    CAST(count(*) AS BIGINT) AS clicks,
                    CAST(count(DISTINCT visitor) FILTER (WHERE visitor <> 0) AS BIGINT) AS visitors,
                    CAST(0 AS BIGINT) AS conversions, CAST(0 AS BIGINT) AS converted,
                    '' AS revenue_currency, CAST(0 AS BIGINT) AS revenue
                FROM clicks
                WHERE workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
                    AND bot = 0
                    AND day BETWEEN 20175 AND 20175
                GROUP BY day, group_key
                UNION ALL
                SELECT "country" AS group_key,
                    CAST(0 AS BIGINT) AS clicks,
                    CAST(0 AS BIGINT) AS visitors,
                    CAST(sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END) AS BIGINT) AS conversions, CAST(sum(is_first) AS BIGINT) AS converted,
                    currency AS revenue_currency, CAST(sum(amount) AS BIGINT) AS revenue
                FROM (
                    SELECT day, link, time, domain, name, currency, amount, is_first,
                        "destination", "rule", "variant", "trigger", "country", "region", "city", "network",
                        "language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
                        "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
                    FROM (
                        SELECT * FROM clicks
                        WHERE workspace = 1 AND day BETWEEN 20175 AND 20175
                            AND id IN (SELECT click FROM conversions WHERE workspace = 1 AND day BETWEEN 20175 AND 20175)
                            AND workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
                            AND bot = 0
                    ) AS clicked
                    JOIN (
                        SELECT link AS click_link, time AS click_time, click AS click_id, name, currency, amount,
                            CAST(row_number() OVER (PARTITION BY link, time, click ORDER BY amount DESC, id) = 1 AND amount >= 0 AS BIGINT) AS is_first
                        FROM conversions
                        WHERE workspace = 1 AND day BETWEEN 20175 AND 20175
                            AND true
                    ) AS converted
                    ON clicked.id = converted.click_id AND clicked.link = converted.click_link AND clicked.time = converted.click_time
                ) AS credited
                WHERE true
                GROUP BY currency, group_key
                UNION ALL
                SELECT number AS group_key,
                    CAST(0 AS BIGINT) AS clicks,
                    CAST(0 AS BIGINT) AS visitors,
                    CAST(sum(conversions) AS BIGINT) AS conversions, CAST(sum(converted) AS BIGINT) AS converted,
                    currency AS revenue_currency, CAST(sum(revenue) AS BIGINT) AS revenue
                FROM earnings
                WHERE workspace = 1 AND dimension = 'country'
                    AND day BETWEEN 20174 AND 20174 AND build BETWEEN 2040348 AND 2040348
                    AND is_bot = 0
                GROUP BY currency, group_key
            ) AS parts
            GROUP BY group_key, revenue_currency
        ) AS by_currency
        GROUP BY group_key
    ) AS coded
    ON coded.group_key = named.code
) AS totals
WHERE true
ORDER BY total_clicks DESC, group_key LIMIT 10;
