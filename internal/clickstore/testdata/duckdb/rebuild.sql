-- Rolling up one day.

INSERT INTO builds (workspace, day, build, scope, content, version, valid_at, joined_at, complete_to, stamp) VALUES (1, 20174, 1020174, 0, 'clicks', 1, 0, 0, 0, 0), (1, 20174, 1074761998, 0, 'conversions', 1, 0, 0, 0, 0);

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
                SELECT day, visitor, bot = 0 AS human, CAST(((time - day * 86400000) // 900000) AS SMALLINT) AS slot
                FROM clicks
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
                    SELECT day, visitor, bot = 0 AS human, CAST(((time - day * 86400000) // 900000) AS SMALLINT) AS slot
                    FROM clicks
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
            ELSE ''
        END AS dimension,
        '' AS value,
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "link"),
        (day, "domain"),
        (day, "imported_link")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("destination") = 0 THEN 'destination'
            WHEN grouping("rule") = 0 THEN 'rule'
            WHEN grouping("variant") = 0 THEN 'variant'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("destination") = 0 THEN "destination"
            WHEN grouping("rule") = 0 THEN "rule"
            WHEN grouping("variant") = 0 THEN "variant"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "destination"),
        (day, "rule"),
        (day, "variant")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("trigger") = 0 THEN 'trigger'
            WHEN grouping("country") = 0 THEN 'country'
            WHEN grouping("region") = 0 THEN 'region'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("trigger") = 0 THEN "trigger"
            WHEN grouping("country") = 0 THEN "country"
            WHEN grouping("region") = 0 THEN "region"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "trigger"),
        (day, "country"),
        (day, "region")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("city") = 0 THEN 'city'
            WHEN grouping("network") = 0 THEN 'network'
            WHEN grouping("language") = 0 THEN 'language'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("city") = 0 THEN "city"
            WHEN grouping("network") = 0 THEN "network"
            WHEN grouping("language") = 0 THEN "language"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "city"),
        (day, "network"),
        (day, "language")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("device") = 0 THEN 'device'
            WHEN grouping("os") = 0 THEN 'os'
            WHEN grouping("browser") = 0 THEN 'browser'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("device") = 0 THEN "device"
            WHEN grouping("os") = 0 THEN "os"
            WHEN grouping("browser") = 0 THEN "browser"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "device"),
        (day, "os"),
        (day, "browser")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("app") = 0 THEN 'app'
            WHEN grouping("referrer") = 0 THEN 'referrer'
            WHEN grouping("channel") = 0 THEN 'channel'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("app") = 0 THEN "app"
            WHEN grouping("referrer") = 0 THEN "referrer"
            WHEN grouping("channel") = 0 THEN "channel"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "app"),
        (day, "referrer"),
        (day, "channel")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("utm_source") = 0 THEN 'utm_source'
            WHEN grouping("utm_medium") = 0 THEN 'utm_medium'
            WHEN grouping("utm_campaign") = 0 THEN 'utm_campaign'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("utm_source") = 0 THEN "utm_source"
            WHEN grouping("utm_medium") = 0 THEN "utm_medium"
            WHEN grouping("utm_campaign") = 0 THEN "utm_campaign"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "utm_source"),
        (day, "utm_medium"),
        (day, "utm_campaign")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("utm_term") = 0 THEN 'utm_term'
            WHEN grouping("utm_content") = 0 THEN 'utm_content'
            WHEN grouping("bot") = 0 THEN 'bot'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("utm_term") = 0 THEN "utm_term"
            WHEN grouping("utm_content") = 0 THEN "utm_content"
            WHEN grouping("bot") = 0 THEN "bot"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "utm_term"),
        (day, "utm_content"),
        (day, "bot")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day,
        CASE
            WHEN grouping("bot_reason") = 0 THEN 'bot_reason'
            ELSE ''
        END AS dimension,
        '' AS value,
        CASE
            WHEN grouping("bot_reason") = 0 THEN "bot_reason"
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
                visitor, bot = 0 AS human,
                visitor IN (
                    SELECT visitor FROM clicks
                    WHERE workspace = 1 AND day BETWEEN 20174 AND 20174 AND visitor <> 0
                    GROUP BY visitor HAVING count(*) > 1
                ) AS again
            FROM clicks
            WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
        ) AS visits
    ) AS marked
    GROUP BY GROUPING SETS (
        (day, "bot_reason")
    )
) AS summarized;

INSERT INTO rollups (workspace, build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors)
SELECT 1 AS workspace, 1000000 + day AS build, day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors
FROM (
    SELECT day, 'source' AS dimension, source_name AS value, 0 AS number,
        count(*) FILTER (WHERE human) AS human_clicks,
        count(*) FILTER (WHERE NOT human) AS bot_clicks,
        count(DISTINCT visitor) FILTER (WHERE visitor <> 0 AND human) AS human_visitors,
        count(DISTINCT visitor) FILTER (WHERE visitor <> 0 AND NOT human) AS bot_visitors,
        count(DISTINCT visitor) FILTER (WHERE visitor <> 0) AS all_visitors
    FROM (
        SELECT day, visitor, bot = 0 AS human,
            CASE WHEN referrer = 0 THEN app_name ELSE referrer_name END AS source_name
        FROM clicks
        JOIN (
            SELECT code AS referrer_code, coalesce(
                ['Perplexity', 'Google AI Studio', 'AOL', 'HEY', 'Tuta', 'Ask', 'Bilibili', 'Baidu', 'Gemini', 'Bilibili', 'Bilibili', 'Bing', 'Bluesky', 'Bluesky', 'QQ', 'Google Calendar', 'Mailchimp', 'Proton Mail', 'Mastodon', 'Google Chat', 'Le Chat', 'ChatGPT', 'ChatGLM', 'ChatGPT', 'Claude', 'Claude', 'Mail.ru', 'Coc Coc', 'Claude', 'AOL Mail', 'Baidu', 'Discord', 'Facebook', 'Facebook', 'Messenger', 'Thunderbird', 'Gemini', 'Google Chat', 'Google Messages', 'Gmail', 'Gmail', 'YouTube', 'Instagram', 'Threads', 'KakaoTalk', 'LinkedIn', 'Bing', 'Copilot', 'Outlook', 'Outlook', 'Teams', 'Naver', 'ChatGPT', 'Pinterest', 'Reddit', 'Samsung Email', 'Weibo', 'Slack', 'Snapchat', 'Douyin', 'TikTok', 'QQ Mail', 'WeChat', 'QQ', 'WeCom', 'X', 'Viber', 'VK', 'WhatsApp', 'WhatsApp', 'Yahoo Mail', 'TikTok', 'Zalo', 'Copilot', 'Copilot', 'Copilot', 'Daum', 'GMX', 'WEB.DE', 'DeepSeek', 'GMX', 'GMX', 'Mail.com', 'WEB.DE', 'WEB.DE', 'DingTalk', 'Discord', 'Discord', 'Discord', 'Google Docs', 'Douban', 'Doubao', 'Douyin', 'Google Drive', 'Duck.ai', 'DuckDuckGo', 'Mail.ru', 'Ecosia', 'Seznam Email', 'QQ Mail', 'Facebook', 'Fastmail', 'Facebook', 'Facebook', 'Facebook', 'Feishu', 'Mastodon', 'Gemini', 'GitHub', 'Gmail', 'Google', 'Google', 'Grok', 'Google Groups', 'Mastodon', 'Outlook', 'iAsk', 'Instagram', 'Instagram', 'LINE', 'Kagi', 'Kimi', 'Kimi', 'Kimi', 'Kuaishou', 'WhatsApp', 'Feishu', 'LINE', 'LinkedIn', 'LinkedIn', 'Linktree', 'Mailchimp', 'LinkedIn', 'Messenger', 'NetEase Mail', 'NetEase Mail', 'AOL Mail', 'Mail.com', 'Daum Mail', 'Gmail', 'Outlook', 'Naver Mail', 'Proton Mail', 'QQ Mail', 'Tuta', 'Yahoo Mail', 'Yandex Mail', 'NetEase Mail', 'Zoho Mail', 'Mailchimp', 'Mailchimp', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Medium', 'Google Messages', 'Messenger', 'Meta AI', 'MetaGer', 'Mojeek', 'Mastodon', 'Mastodon', 'Naver', 'GMX', 'WEB.DE', 'Thunderbird', 'Google News', 'Hacker News', 'Niconico', 'NotebookLM', 'NotebookLM', 'Notion', 'Notion', 'Odnoklassniki', 'Odnoklassniki', 'Mastodon', 'Telegram', 'Telegram', 'Signal', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Perplexity', 'Pinterest', 'Pinterest', 'Google Play', 'Poe', 'Presearch', 'Product Hunt', 'Proton Mail', 'NetEase Mail', 'Quora', 'Qwant', 'Qwen', 'Qzone', 'Reddit', 'Reddit', 'Mail.ru', 'Yandex Mail', 'Yandex', 'Brave Search', 'Seznam', 'Google Sites', 'Slack', 'Slack', 'Shenma', 'Snapchat', '360 Search', '360 Search', 'Sogou', 'Stack Overflow', 'Startpage', 'Substack', 'Swisscows', 'Weibo', 'X', 'Telegram', 'Tumblr', 'Teams', 'Teams', 'Teams', 'Teams', 'Teams', 'Telegram', 'Telegram', 'Threads', 'Threads', 'Baidu Tieba', 'TikTok', 'Qwen', 'Qwen', 'Mail.ru', 'Toutiao', 'Tumblr', 'Twitch', 'X', 'V2EX', 'Viber', 'Vimeo', 'VK', 'VK', 'VK', 'WhatsApp', 'WeChat', 'Weibo', 'Weibo', 'WeChat', 'WhatsApp', 'Wikipedia', 'WeCom', 'WeChat', 'WeChat', 'Grok', 'X', 'Xiaohongshu', 'Xiaohongshu', 'XING', 'Bluesky', 'Yandex', 'Yahoo', 'Yandex', 'Ernie', 'You.com', 'YouTube', 'YouTube', 'Yuanbao', 'Zalo', 'Zhihu']
                [list_position(['ai.perplexity.app.android', 'aistudio.google.com', 'aol.', 'app.hey.com', 'app.tuta.com', 'ask.com', 'b23.tv', 'baidu.com', 'bard.google.com', 'bilibili.com', 'bilibili.tv', 'bing.com', 'bsky.app', 'bsky.social', 'c.pc.qq.com', 'calendar.google.com', 'campaign-archive.com', 'ch.protonmail.android', 'chaos.social', 'chat.google.com', 'chat.mistral.ai', 'chat.openai.com', 'chatglm.cn', 'chatgpt.com', 'claude.ai', 'claude.com', 'click.mail.ru', 'coccoc.com', 'com.anthropic.claude', 'com.aol.mobile.aolapp', 'com.baidu.searchbox', 'com.discord', 'com.facebook.katana', 'com.facebook.lite', 'com.facebook.orca', 'com.fsck.k9', 'com.google.android.apps.bard', 'com.google.android.apps.dynamite', 'com.google.android.apps.messaging', 'com.google.android.gm', 'com.google.android.gm.lite', 'com.google.android.youtube', 'com.instagram.android', 'com.instagram.barcelona', 'com.kakao.talk', 'com.linkedin.android', 'com.microsoft.bing', 'com.microsoft.copilot', 'com.microsoft.office.outlook', 'com.microsoft.outlooklite', 'com.microsoft.teams', 'com.nhn.android.search', 'com.openai.chatgpt', 'com.pinterest', 'com.reddit.frontpage', 'com.samsung.android.email.provider', 'com.sina.weibo', 'com.slack', 'com.snapchat.android', 'com.ss.android.ugc.aweme', 'com.ss.android.ugc.trill', 'com.tencent.androidqqmail', 'com.tencent.mm', 'com.tencent.mobileqq', 'com.tencent.wework', 'com.twitter.android', 'com.viber.voip', 'com.vkontakte.android', 'com.whatsapp', 'com.whatsapp.w4b', 'com.yahoo.mobile.client.android.mail', 'com.zhiliaoapp.musically', 'com.zing.zalo', 'copilot.cloud.microsoft', 'copilot.com', 'copilot.microsoft.com', 'daum.net', 'de.gmx.mobile.android.mail', 'de.web.mobile.android.mail', 'deepseek.com', 'deref-gmx.', 'deref-gmx.net', 'deref-mail.com', 'deref-web-02.de', 'deref-web.de', 'dingtalk.com', 'discord.com', 'discord.gg', 'discordapp.com', 'docs.google.com', 'douban.com', 'doubao.com', 'douyin.com', 'drive.google.com', 'duck.ai', 'duckduckgo.com', 'e.mail.ru', 'ecosia.org', 'email.seznam.cz', 'exmail.qq.com', 'facebook.com', 'fastmail.com', 'fb.com', 'fb.me', 'fb.watch', 'feishu.cn', 'fosstodon.org', 'gemini.google.com', 'github.com', 'gmail.com', 'google.', 'googlesyndicatedsearch.com', 'grok.com', 'groups.google.com', 'hachyderm.io', 'hotmail.com', 'iask.ai', 'ig.me', 'instagram.com', 'jp.naver.line.android', 'kagi.com', 'kimi.ai', 'kimi.com', 'kimi.moonshot.cn', 'kuaishou.com', 'l.wl.co', 'larksuite.com', 'line.me', 'linkedin.cn', 'linkedin.com', 'linktr.ee', 'list-manage.com', 'lnkd.in', 'm.me', 'mail.126.com', 'mail.163.com', 'mail.aol.', 'mail.com', 'mail.daum.net', 'mail.google.com', 'mail.live.com', 'mail.naver.com', 'mail.proton.me', 'mail.qq.com', 'mail.tutanota.com', 'mail.yahoo.', 'mail.yandex.', 'mail.yeah.net', 'mail.zoho.', 'mailchi.mp', 'mailchimp.com', 'mamot.fr', 'mas.to', 'mastodon.', 'mastodon.art', 'mastodon.cloud', 'mastodon.online', 'mastodon.social', 'mastodon.world', 'mastodon.xyz', 'medium.com', 'messages.google.com', 'messenger.com', 'meta.ai', 'metager.de', 'mojeek.com', 'mstdn.jp', 'mstdn.social', 'naver.com', 'navigator.gmx.net', 'navigator.web.de', 'net.thunderbird.android', 'news.google.', 'news.ycombinator.com', 'nicovideo.jp', 'notebooklm.google', 'notebooklm.google.com', 'notion.site', 'notion.so', 'odnoklassniki.ru', 'ok.ru', 'org.joinmastodon.android', 'org.telegram.messenger', 'org.telegram.messenger.web', 'org.thoughtcrime.securesms', 'outlook.cloud.microsoft', 'outlook.com', 'outlook.live.com', 'outlook.office.com', 'outlook.office365.com', 'outlook.office365.us', 'perplexity.ai', 'pin.it', 'pinterest.', 'play.google.com', 'poe.com', 'presearch.com', 'producthunt.com', 'protonmail.com', 'qiye.163.com', 'quora.com', 'qwant.com', 'qwen.ai', 'qzone.qq.com', 'redd.it', 'reddit.com', 'ru.mail.mailapp', 'ru.yandex.mail', 'ru.yandex.searchplugin', 'search.brave.com', 'seznam.cz', 'sites.google.com', 'slack-redir.net', 'slack.com', 'sm.cn', 'snapchat.com', 'so.360.cn', 'so.com', 'sogou.com', 'stackoverflow.com', 'startpage.com', 'substack.com', 'swisscows.com', 't.cn', 't.co', 't.me', 't.umblr.com', 'teams.cdn.office.net', 'teams.cloud.microsoft', 'teams.live.com', 'teams.microsoft.com', 'teams.public.onecdn.static.microsoft', 'telegram.me', 'telegram.org', 'threads.com', 'threads.net', 'tieba.baidu.com', 'tiktok.com', 'tongyi.aliyun.com', 'tongyi.com', 'touch.mail.ru', 'toutiao.com', 'tumblr.com', 'twitch.tv', 'twitter.com', 'v2ex.com', 'viber.com', 'vimeo.com', 'vk.com', 'vk.ru', 'vkontakte.ru', 'wa.me', 'wechat.com', 'weibo.cn', 'weibo.com', 'weixin.qq.com', 'whatsapp.com', 'wikipedia.org', 'work.weixin.qq.com', 'wx.qq.com', 'wx2.qq.com', 'x.ai', 'x.com', 'xhslink.com', 'xiaohongshu.com', 'xing.com', 'xyz.blueskyweb.app', 'ya.ru', 'yahoo.', 'yandex.', 'yiyan.baidu.com', 'you.com', 'youtu.be', 'youtube.com', 'yuanbao.tencent.com', 'zalo.me', 'zhihu.com'], site)],
                site
            ) AS referrer_name
            FROM (
                SELECT code, regexp_replace(value, '(?s)^(?:(?:.*?[.])??(?:(ai[.]perplexity[.]app[.]android|aistudio[.]google[.]com|app[.]hey[.]com|app[.]tuta[.]com|ask[.]com|b23[.]tv|baidu[.]com|bard[.]google[.]com|bilibili[.]com|bilibili[.]tv|bing[.]com|bsky[.]app|bsky[.]social|c[.]pc[.]qq[.]com|calendar[.]google[.]com|campaign-archive[.]com|ch[.]protonmail[.]android|chaos[.]social|chat[.]google[.]com|chat[.]mistral[.]ai|chat[.]openai[.]com|chatglm[.]cn|chatgpt[.]com|claude[.]ai|claude[.]com|click[.]mail[.]ru|coccoc[.]com|com[.]anthropic[.]claude|com[.]aol[.]mobile[.]aolapp|com[.]baidu[.]searchbox|com[.]discord|com[.]facebook[.]katana|com[.]facebook[.]lite|com[.]facebook[.]orca|com[.]fsck[.]k9|com[.]google[.]android[.]apps[.]bard|com[.]google[.]android[.]apps[.]dynamite|com[.]google[.]android[.]apps[.]messaging|com[.]google[.]android[.]gm|com[.]google[.]android[.]gm[.]lite|com[.]google[.]android[.]youtube|com[.]instagram[.]android|com[.]instagram[.]barcelona|com[.]kakao[.]talk|com[.]linkedin[.]android|com[.]microsoft[.]bing|com[.]microsoft[.]copilot|com[.]microsoft[.]office[.]outlook|com[.]microsoft[.]outlooklite|com[.]microsoft[.]teams|com[.]nhn[.]android[.]search|com[.]openai[.]chatgpt|com[.]pinterest|com[.]reddit[.]frontpage|com[.]samsung[.]android[.]email[.]provider|com[.]sina[.]weibo|com[.]slack|com[.]snapchat[.]android|com[.]ss[.]android[.]ugc[.]aweme|com[.]ss[.]android[.]ugc[.]trill|com[.]tencent[.]androidqqmail|com[.]tencent[.]mm|com[.]tencent[.]mobileqq|com[.]tencent[.]wework|com[.]twitter[.]android|com[.]viber[.]voip|com[.]vkontakte[.]android|com[.]whatsapp|com[.]whatsapp[.]w4b|com[.]yahoo[.]mobile[.]client[.]android[.]mail|com[.]zhiliaoapp[.]musically|com[.]zing[.]zalo|copilot[.]cloud[.]microsoft|copilot[.]com|copilot[.]microsoft[.]com|daum[.]net|de[.]gmx[.]mobile[.]android[.]mail|de[.]web[.]mobile[.]android[.]mail|deepseek[.]com|deref-gmx[.]net|deref-mail[.]com|deref-web-02[.]de|deref-web[.]de|dingtalk[.]com|discord[.]com|discord[.]gg|discordapp[.]com|docs[.]google[.]com|douban[.]com|doubao[.]com|douyin[.]com|drive[.]google[.]com|duck[.]ai|duckduckgo[.]com|e[.]mail[.]ru|ecosia[.]org|email[.]seznam[.]cz|exmail[.]qq[.]com|facebook[.]com|fastmail[.]com|fb[.]com|fb[.]me|fb[.]watch|feishu[.]cn|fosstodon[.]org|gemini[.]google[.]com|github[.]com|gmail[.]com|googlesyndicatedsearch[.]com|grok[.]com|groups[.]google[.]com|hachyderm[.]io|hotmail[.]com|iask[.]ai|ig[.]me|instagram[.]com|jp[.]naver[.]line[.]android|kagi[.]com|kimi[.]ai|kimi[.]com|kimi[.]moonshot[.]cn|kuaishou[.]com|l[.]wl[.]co|larksuite[.]com|line[.]me|linkedin[.]cn|linkedin[.]com|linktr[.]ee|list-manage[.]com|lnkd[.]in|m[.]me|mail[.]126[.]com|mail[.]163[.]com|mail[.]com|mail[.]daum[.]net|mail[.]google[.]com|mail[.]live[.]com|mail[.]naver[.]com|mail[.]proton[.]me|mail[.]qq[.]com|mail[.]tutanota[.]com|mail[.]yeah[.]net|mailchi[.]mp|mailchimp[.]com|mamot[.]fr|mas[.]to|mastodon[.]art|mastodon[.]cloud|mastodon[.]online|mastodon[.]social|mastodon[.]world|mastodon[.]xyz|medium[.]com|messages[.]google[.]com|messenger[.]com|meta[.]ai|metager[.]de|mojeek[.]com|mstdn[.]jp|mstdn[.]social|naver[.]com|navigator[.]gmx[.]net|navigator[.]web[.]de|net[.]thunderbird[.]android|news[.]ycombinator[.]com|nicovideo[.]jp|notebooklm[.]google|notebooklm[.]google[.]com|notion[.]site|notion[.]so|odnoklassniki[.]ru|ok[.]ru|org[.]joinmastodon[.]android|org[.]telegram[.]messenger|org[.]telegram[.]messenger[.]web|org[.]thoughtcrime[.]securesms|outlook[.]cloud[.]microsoft|outlook[.]com|outlook[.]live[.]com|outlook[.]office[.]com|outlook[.]office365[.]com|outlook[.]office365[.]us|perplexity[.]ai|pin[.]it|play[.]google[.]com|poe[.]com|presearch[.]com|producthunt[.]com|protonmail[.]com|qiye[.]163[.]com|quora[.]com|qwant[.]com|qwen[.]ai|qzone[.]qq[.]com|redd[.]it|reddit[.]com|ru[.]mail[.]mailapp|ru[.]yandex[.]mail|ru[.]yandex[.]searchplugin|search[.]brave[.]com|seznam[.]cz|sites[.]google[.]com|slack-redir[.]net|slack[.]com|sm[.]cn|snapchat[.]com|so[.]360[.]cn|so[.]com|sogou[.]com|stackoverflow[.]com|startpage[.]com|substack[.]com|swisscows[.]com|t[.]cn|t[.]co|t[.]me|t[.]umblr[.]com|teams[.]cdn[.]office[.]net|teams[.]cloud[.]microsoft|teams[.]live[.]com|teams[.]microsoft[.]com|teams[.]public[.]onecdn[.]static[.]microsoft|telegram[.]me|telegram[.]org|threads[.]com|threads[.]net|tieba[.]baidu[.]com|tiktok[.]com|tongyi[.]aliyun[.]com|tongyi[.]com|touch[.]mail[.]ru|toutiao[.]com|tumblr[.]com|twitch[.]tv|twitter[.]com|v2ex[.]com|viber[.]com|vimeo[.]com|vk[.]com|vk[.]ru|vkontakte[.]ru|wa[.]me|wechat[.]com|weibo[.]cn|weibo[.]com|weixin[.]qq[.]com|whatsapp[.]com|wikipedia[.]org|work[.]weixin[.]qq[.]com|wx[.]qq[.]com|wx2[.]qq[.]com|x[.]ai|x[.]com|xhslink[.]com|xiaohongshu[.]com|xing[.]com|xyz[.]blueskyweb[.]app|ya[.]ru|yiyan[.]baidu[.]com|you[.]com|youtu[.]be|youtube[.]com|yuanbao[.]tencent[.]com|zalo[.]me|zhihu[.]com)|(aol[.]|deref-gmx[.]|google[.]|mail[.]aol[.]|mail[.]yahoo[.]|mail[.]yandex[.]|mail[.]zoho[.]|mastodon[.]|news[.]google[.]|pinterest[.]|yahoo[.]|yandex[.])(?:com|[a-z][a-z]|com?[.][a-z][a-z]))|(?:m|mobile|amp|l|lm|www[0-9]*)[.](.+[.].+))$', decode(unhex('5c315c325c33'))) AS site
                FROM (SELECT code, value FROM texts WHERE attribute = 'referrer' UNION ALL SELECT 0 AS code, '' AS value)
            )
        ) AS referrers ON referrer = referrer_code
        JOIN (SELECT code AS app_code, value AS app_name FROM (SELECT code, value FROM texts WHERE attribute = 'app' UNION ALL SELECT 0 AS code, '' AS value)) AS apps ON app = app_code
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
    ) AS named
    GROUP BY day, source_name
) AS summarized;

INSERT INTO credits (workspace, build, day, link, time, domain, name, currency, amount, is_first, is_first_of_name,
"destination", "rule", "variant", "trigger", "country", "region", "city", "network",
"language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
"utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason")
SELECT 1 AS workspace, 1074741824 + day AS build, day, link, time, domain, name, currency, amount, is_first, is_first_of_name,
"destination", "rule", "variant", "trigger", "country", "region", "city", "network",
"language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
"utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
FROM (
    SELECT day, link, time, domain, name, currency, amount, is_first, is_first_of_name,
        "destination", "rule", "variant", "trigger", "country", "region", "city", "network",
        "language", "device", "os", "browser", "app", "referrer", "channel", "utm_source",
        "utm_medium", "utm_campaign", "utm_term", "utm_content", "bot", "bot_reason"
    FROM (
        SELECT * FROM clicks
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            AND id IN (SELECT click FROM conversions WHERE workspace = 1 AND day BETWEEN 20174 AND 20174)
    ) AS clicked
    JOIN (
        SELECT link AS click_link, time AS click_time, click AS click_id, name, currency, amount,
            CAST(row_number() OVER (PARTITION BY link, time, click ORDER BY amount DESC, id) = 1 AND amount >= 0 AS BIGINT) AS is_first,
            CAST(row_number() OVER (PARTITION BY link, time, click, name ORDER BY amount DESC, id) = 1 AND amount >= 0 AS BIGINT) AS is_first_of_name
        FROM conversions
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
    ) AS converted
    ON clicked.id = converted.click_id AND clicked.link = converted.click_link AND clicked.time = converted.click_time
) AS summarized;

INSERT INTO earnings (workspace, build, day, dimension, value, number, is_bot, currency, conversions, converted, revenue)
SELECT 1 AS workspace, 1074741824 + day AS build, day, dimension, value, number, is_bot, currency, conversions, converted, revenue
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
        '' AS value,
        CASE
            WHEN grouping("link") = 0 THEN "link"
            WHEN grouping("domain") = 0 THEN "domain"
            WHEN grouping("slot") = 0 THEN "slot"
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
            ELSE 0
        END AS number,
        is_bot, currency, sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END) AS conversions, sum(is_first) AS converted, sum(amount) AS revenue
    FROM (
        SELECT *, CAST(NOT (bot = 0) AS BIGINT) AS is_bot, day * 86400000 + ((time - day * 86400000) // 900000) * 900000 AS slot
        FROM credits
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            AND build = 1074741824 + day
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
    UNION ALL
    SELECT day, 'source' AS dimension, label AS value, 0 AS number,
        is_bot, currency, sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END) AS conversions, sum(is_first) AS converted, sum(amount) AS revenue
    FROM (
        SELECT day, currency, amount, is_first, CAST(NOT (bot = 0) AS BIGINT) AS is_bot,
            CASE WHEN referrer = 0 THEN app_name ELSE referrer_name END AS label
        FROM credits
        JOIN (
            SELECT code AS referrer_code, coalesce(
                ['Perplexity', 'Google AI Studio', 'AOL', 'HEY', 'Tuta', 'Ask', 'Bilibili', 'Baidu', 'Gemini', 'Bilibili', 'Bilibili', 'Bing', 'Bluesky', 'Bluesky', 'QQ', 'Google Calendar', 'Mailchimp', 'Proton Mail', 'Mastodon', 'Google Chat', 'Le Chat', 'ChatGPT', 'ChatGLM', 'ChatGPT', 'Claude', 'Claude', 'Mail.ru', 'Coc Coc', 'Claude', 'AOL Mail', 'Baidu', 'Discord', 'Facebook', 'Facebook', 'Messenger', 'Thunderbird', 'Gemini', 'Google Chat', 'Google Messages', 'Gmail', 'Gmail', 'YouTube', 'Instagram', 'Threads', 'KakaoTalk', 'LinkedIn', 'Bing', 'Copilot', 'Outlook', 'Outlook', 'Teams', 'Naver', 'ChatGPT', 'Pinterest', 'Reddit', 'Samsung Email', 'Weibo', 'Slack', 'Snapchat', 'Douyin', 'TikTok', 'QQ Mail', 'WeChat', 'QQ', 'WeCom', 'X', 'Viber', 'VK', 'WhatsApp', 'WhatsApp', 'Yahoo Mail', 'TikTok', 'Zalo', 'Copilot', 'Copilot', 'Copilot', 'Daum', 'GMX', 'WEB.DE', 'DeepSeek', 'GMX', 'GMX', 'Mail.com', 'WEB.DE', 'WEB.DE', 'DingTalk', 'Discord', 'Discord', 'Discord', 'Google Docs', 'Douban', 'Doubao', 'Douyin', 'Google Drive', 'Duck.ai', 'DuckDuckGo', 'Mail.ru', 'Ecosia', 'Seznam Email', 'QQ Mail', 'Facebook', 'Fastmail', 'Facebook', 'Facebook', 'Facebook', 'Feishu', 'Mastodon', 'Gemini', 'GitHub', 'Gmail', 'Google', 'Google', 'Grok', 'Google Groups', 'Mastodon', 'Outlook', 'iAsk', 'Instagram', 'Instagram', 'LINE', 'Kagi', 'Kimi', 'Kimi', 'Kimi', 'Kuaishou', 'WhatsApp', 'Feishu', 'LINE', 'LinkedIn', 'LinkedIn', 'Linktree', 'Mailchimp', 'LinkedIn', 'Messenger', 'NetEase Mail', 'NetEase Mail', 'AOL Mail', 'Mail.com', 'Daum Mail', 'Gmail', 'Outlook', 'Naver Mail', 'Proton Mail', 'QQ Mail', 'Tuta', 'Yahoo Mail', 'Yandex Mail', 'NetEase Mail', 'Zoho Mail', 'Mailchimp', 'Mailchimp', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Mastodon', 'Medium', 'Google Messages', 'Messenger', 'Meta AI', 'MetaGer', 'Mojeek', 'Mastodon', 'Mastodon', 'Naver', 'GMX', 'WEB.DE', 'Thunderbird', 'Google News', 'Hacker News', 'Niconico', 'NotebookLM', 'NotebookLM', 'Notion', 'Notion', 'Odnoklassniki', 'Odnoklassniki', 'Mastodon', 'Telegram', 'Telegram', 'Signal', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Outlook', 'Perplexity', 'Pinterest', 'Pinterest', 'Google Play', 'Poe', 'Presearch', 'Product Hunt', 'Proton Mail', 'NetEase Mail', 'Quora', 'Qwant', 'Qwen', 'Qzone', 'Reddit', 'Reddit', 'Mail.ru', 'Yandex Mail', 'Yandex', 'Brave Search', 'Seznam', 'Google Sites', 'Slack', 'Slack', 'Shenma', 'Snapchat', '360 Search', '360 Search', 'Sogou', 'Stack Overflow', 'Startpage', 'Substack', 'Swisscows', 'Weibo', 'X', 'Telegram', 'Tumblr', 'Teams', 'Teams', 'Teams', 'Teams', 'Teams', 'Telegram', 'Telegram', 'Threads', 'Threads', 'Baidu Tieba', 'TikTok', 'Qwen', 'Qwen', 'Mail.ru', 'Toutiao', 'Tumblr', 'Twitch', 'X', 'V2EX', 'Viber', 'Vimeo', 'VK', 'VK', 'VK', 'WhatsApp', 'WeChat', 'Weibo', 'Weibo', 'WeChat', 'WhatsApp', 'Wikipedia', 'WeCom', 'WeChat', 'WeChat', 'Grok', 'X', 'Xiaohongshu', 'Xiaohongshu', 'XING', 'Bluesky', 'Yandex', 'Yahoo', 'Yandex', 'Ernie', 'You.com', 'YouTube', 'YouTube', 'Yuanbao', 'Zalo', 'Zhihu']
                [list_position(['ai.perplexity.app.android', 'aistudio.google.com', 'aol.', 'app.hey.com', 'app.tuta.com', 'ask.com', 'b23.tv', 'baidu.com', 'bard.google.com', 'bilibili.com', 'bilibili.tv', 'bing.com', 'bsky.app', 'bsky.social', 'c.pc.qq.com', 'calendar.google.com', 'campaign-archive.com', 'ch.protonmail.android', 'chaos.social', 'chat.google.com', 'chat.mistral.ai', 'chat.openai.com', 'chatglm.cn', 'chatgpt.com', 'claude.ai', 'claude.com', 'click.mail.ru', 'coccoc.com', 'com.anthropic.claude', 'com.aol.mobile.aolapp', 'com.baidu.searchbox', 'com.discord', 'com.facebook.katana', 'com.facebook.lite', 'com.facebook.orca', 'com.fsck.k9', 'com.google.android.apps.bard', 'com.google.android.apps.dynamite', 'com.google.android.apps.messaging', 'com.google.android.gm', 'com.google.android.gm.lite', 'com.google.android.youtube', 'com.instagram.android', 'com.instagram.barcelona', 'com.kakao.talk', 'com.linkedin.android', 'com.microsoft.bing', 'com.microsoft.copilot', 'com.microsoft.office.outlook', 'com.microsoft.outlooklite', 'com.microsoft.teams', 'com.nhn.android.search', 'com.openai.chatgpt', 'com.pinterest', 'com.reddit.frontpage', 'com.samsung.android.email.provider', 'com.sina.weibo', 'com.slack', 'com.snapchat.android', 'com.ss.android.ugc.aweme', 'com.ss.android.ugc.trill', 'com.tencent.androidqqmail', 'com.tencent.mm', 'com.tencent.mobileqq', 'com.tencent.wework', 'com.twitter.android', 'com.viber.voip', 'com.vkontakte.android', 'com.whatsapp', 'com.whatsapp.w4b', 'com.yahoo.mobile.client.android.mail', 'com.zhiliaoapp.musically', 'com.zing.zalo', 'copilot.cloud.microsoft', 'copilot.com', 'copilot.microsoft.com', 'daum.net', 'de.gmx.mobile.android.mail', 'de.web.mobile.android.mail', 'deepseek.com', 'deref-gmx.', 'deref-gmx.net', 'deref-mail.com', 'deref-web-02.de', 'deref-web.de', 'dingtalk.com', 'discord.com', 'discord.gg', 'discordapp.com', 'docs.google.com', 'douban.com', 'doubao.com', 'douyin.com', 'drive.google.com', 'duck.ai', 'duckduckgo.com', 'e.mail.ru', 'ecosia.org', 'email.seznam.cz', 'exmail.qq.com', 'facebook.com', 'fastmail.com', 'fb.com', 'fb.me', 'fb.watch', 'feishu.cn', 'fosstodon.org', 'gemini.google.com', 'github.com', 'gmail.com', 'google.', 'googlesyndicatedsearch.com', 'grok.com', 'groups.google.com', 'hachyderm.io', 'hotmail.com', 'iask.ai', 'ig.me', 'instagram.com', 'jp.naver.line.android', 'kagi.com', 'kimi.ai', 'kimi.com', 'kimi.moonshot.cn', 'kuaishou.com', 'l.wl.co', 'larksuite.com', 'line.me', 'linkedin.cn', 'linkedin.com', 'linktr.ee', 'list-manage.com', 'lnkd.in', 'm.me', 'mail.126.com', 'mail.163.com', 'mail.aol.', 'mail.com', 'mail.daum.net', 'mail.google.com', 'mail.live.com', 'mail.naver.com', 'mail.proton.me', 'mail.qq.com', 'mail.tutanota.com', 'mail.yahoo.', 'mail.yandex.', 'mail.yeah.net', 'mail.zoho.', 'mailchi.mp', 'mailchimp.com', 'mamot.fr', 'mas.to', 'mastodon.', 'mastodon.art', 'mastodon.cloud', 'mastodon.online', 'mastodon.social', 'mastodon.world', 'mastodon.xyz', 'medium.com', 'messages.google.com', 'messenger.com', 'meta.ai', 'metager.de', 'mojeek.com', 'mstdn.jp', 'mstdn.social', 'naver.com', 'navigator.gmx.net', 'navigator.web.de', 'net.thunderbird.android', 'news.google.', 'news.ycombinator.com', 'nicovideo.jp', 'notebooklm.google', 'notebooklm.google.com', 'notion.site', 'notion.so', 'odnoklassniki.ru', 'ok.ru', 'org.joinmastodon.android', 'org.telegram.messenger', 'org.telegram.messenger.web', 'org.thoughtcrime.securesms', 'outlook.cloud.microsoft', 'outlook.com', 'outlook.live.com', 'outlook.office.com', 'outlook.office365.com', 'outlook.office365.us', 'perplexity.ai', 'pin.it', 'pinterest.', 'play.google.com', 'poe.com', 'presearch.com', 'producthunt.com', 'protonmail.com', 'qiye.163.com', 'quora.com', 'qwant.com', 'qwen.ai', 'qzone.qq.com', 'redd.it', 'reddit.com', 'ru.mail.mailapp', 'ru.yandex.mail', 'ru.yandex.searchplugin', 'search.brave.com', 'seznam.cz', 'sites.google.com', 'slack-redir.net', 'slack.com', 'sm.cn', 'snapchat.com', 'so.360.cn', 'so.com', 'sogou.com', 'stackoverflow.com', 'startpage.com', 'substack.com', 'swisscows.com', 't.cn', 't.co', 't.me', 't.umblr.com', 'teams.cdn.office.net', 'teams.cloud.microsoft', 'teams.live.com', 'teams.microsoft.com', 'teams.public.onecdn.static.microsoft', 'telegram.me', 'telegram.org', 'threads.com', 'threads.net', 'tieba.baidu.com', 'tiktok.com', 'tongyi.aliyun.com', 'tongyi.com', 'touch.mail.ru', 'toutiao.com', 'tumblr.com', 'twitch.tv', 'twitter.com', 'v2ex.com', 'viber.com', 'vimeo.com', 'vk.com', 'vk.ru', 'vkontakte.ru', 'wa.me', 'wechat.com', 'weibo.cn', 'weibo.com', 'weixin.qq.com', 'whatsapp.com', 'wikipedia.org', 'work.weixin.qq.com', 'wx.qq.com', 'wx2.qq.com', 'x.ai', 'x.com', 'xhslink.com', 'xiaohongshu.com', 'xing.com', 'xyz.blueskyweb.app', 'ya.ru', 'yahoo.', 'yandex.', 'yiyan.baidu.com', 'you.com', 'youtu.be', 'youtube.com', 'yuanbao.tencent.com', 'zalo.me', 'zhihu.com'], site)],
                site
            ) AS referrer_name
            FROM (
                SELECT code, regexp_replace(value, '(?s)^(?:(?:.*?[.])??(?:(ai[.]perplexity[.]app[.]android|aistudio[.]google[.]com|app[.]hey[.]com|app[.]tuta[.]com|ask[.]com|b23[.]tv|baidu[.]com|bard[.]google[.]com|bilibili[.]com|bilibili[.]tv|bing[.]com|bsky[.]app|bsky[.]social|c[.]pc[.]qq[.]com|calendar[.]google[.]com|campaign-archive[.]com|ch[.]protonmail[.]android|chaos[.]social|chat[.]google[.]com|chat[.]mistral[.]ai|chat[.]openai[.]com|chatglm[.]cn|chatgpt[.]com|claude[.]ai|claude[.]com|click[.]mail[.]ru|coccoc[.]com|com[.]anthropic[.]claude|com[.]aol[.]mobile[.]aolapp|com[.]baidu[.]searchbox|com[.]discord|com[.]facebook[.]katana|com[.]facebook[.]lite|com[.]facebook[.]orca|com[.]fsck[.]k9|com[.]google[.]android[.]apps[.]bard|com[.]google[.]android[.]apps[.]dynamite|com[.]google[.]android[.]apps[.]messaging|com[.]google[.]android[.]gm|com[.]google[.]android[.]gm[.]lite|com[.]google[.]android[.]youtube|com[.]instagram[.]android|com[.]instagram[.]barcelona|com[.]kakao[.]talk|com[.]linkedin[.]android|com[.]microsoft[.]bing|com[.]microsoft[.]copilot|com[.]microsoft[.]office[.]outlook|com[.]microsoft[.]outlooklite|com[.]microsoft[.]teams|com[.]nhn[.]android[.]search|com[.]openai[.]chatgpt|com[.]pinterest|com[.]reddit[.]frontpage|com[.]samsung[.]android[.]email[.]provider|com[.]sina[.]weibo|com[.]slack|com[.]snapchat[.]android|com[.]ss[.]android[.]ugc[.]aweme|com[.]ss[.]android[.]ugc[.]trill|com[.]tencent[.]androidqqmail|com[.]tencent[.]mm|com[.]tencent[.]mobileqq|com[.]tencent[.]wework|com[.]twitter[.]android|com[.]viber[.]voip|com[.]vkontakte[.]android|com[.]whatsapp|com[.]whatsapp[.]w4b|com[.]yahoo[.]mobile[.]client[.]android[.]mail|com[.]zhiliaoapp[.]musically|com[.]zing[.]zalo|copilot[.]cloud[.]microsoft|copilot[.]com|copilot[.]microsoft[.]com|daum[.]net|de[.]gmx[.]mobile[.]android[.]mail|de[.]web[.]mobile[.]android[.]mail|deepseek[.]com|deref-gmx[.]net|deref-mail[.]com|deref-web-02[.]de|deref-web[.]de|dingtalk[.]com|discord[.]com|discord[.]gg|discordapp[.]com|docs[.]google[.]com|douban[.]com|doubao[.]com|douyin[.]com|drive[.]google[.]com|duck[.]ai|duckduckgo[.]com|e[.]mail[.]ru|ecosia[.]org|email[.]seznam[.]cz|exmail[.]qq[.]com|facebook[.]com|fastmail[.]com|fb[.]com|fb[.]me|fb[.]watch|feishu[.]cn|fosstodon[.]org|gemini[.]google[.]com|github[.]com|gmail[.]com|googlesyndicatedsearch[.]com|grok[.]com|groups[.]google[.]com|hachyderm[.]io|hotmail[.]com|iask[.]ai|ig[.]me|instagram[.]com|jp[.]naver[.]line[.]android|kagi[.]com|kimi[.]ai|kimi[.]com|kimi[.]moonshot[.]cn|kuaishou[.]com|l[.]wl[.]co|larksuite[.]com|line[.]me|linkedin[.]cn|linkedin[.]com|linktr[.]ee|list-manage[.]com|lnkd[.]in|m[.]me|mail[.]126[.]com|mail[.]163[.]com|mail[.]com|mail[.]daum[.]net|mail[.]google[.]com|mail[.]live[.]com|mail[.]naver[.]com|mail[.]proton[.]me|mail[.]qq[.]com|mail[.]tutanota[.]com|mail[.]yeah[.]net|mailchi[.]mp|mailchimp[.]com|mamot[.]fr|mas[.]to|mastodon[.]art|mastodon[.]cloud|mastodon[.]online|mastodon[.]social|mastodon[.]world|mastodon[.]xyz|medium[.]com|messages[.]google[.]com|messenger[.]com|meta[.]ai|metager[.]de|mojeek[.]com|mstdn[.]jp|mstdn[.]social|naver[.]com|navigator[.]gmx[.]net|navigator[.]web[.]de|net[.]thunderbird[.]android|news[.]ycombinator[.]com|nicovideo[.]jp|notebooklm[.]google|notebooklm[.]google[.]com|notion[.]site|notion[.]so|odnoklassniki[.]ru|ok[.]ru|org[.]joinmastodon[.]android|org[.]telegram[.]messenger|org[.]telegram[.]messenger[.]web|org[.]thoughtcrime[.]securesms|outlook[.]cloud[.]microsoft|outlook[.]com|outlook[.]live[.]com|outlook[.]office[.]com|outlook[.]office365[.]com|outlook[.]office365[.]us|perplexity[.]ai|pin[.]it|play[.]google[.]com|poe[.]com|presearch[.]com|producthunt[.]com|protonmail[.]com|qiye[.]163[.]com|quora[.]com|qwant[.]com|qwen[.]ai|qzone[.]qq[.]com|redd[.]it|reddit[.]com|ru[.]mail[.]mailapp|ru[.]yandex[.]mail|ru[.]yandex[.]searchplugin|search[.]brave[.]com|seznam[.]cz|sites[.]google[.]com|slack-redir[.]net|slack[.]com|sm[.]cn|snapchat[.]com|so[.]360[.]cn|so[.]com|sogou[.]com|stackoverflow[.]com|startpage[.]com|substack[.]com|swisscows[.]com|t[.]cn|t[.]co|t[.]me|t[.]umblr[.]com|teams[.]cdn[.]office[.]net|teams[.]cloud[.]microsoft|teams[.]live[.]com|teams[.]microsoft[.]com|teams[.]public[.]onecdn[.]static[.]microsoft|telegram[.]me|telegram[.]org|threads[.]com|threads[.]net|tieba[.]baidu[.]com|tiktok[.]com|tongyi[.]aliyun[.]com|tongyi[.]com|touch[.]mail[.]ru|toutiao[.]com|tumblr[.]com|twitch[.]tv|twitter[.]com|v2ex[.]com|viber[.]com|vimeo[.]com|vk[.]com|vk[.]ru|vkontakte[.]ru|wa[.]me|wechat[.]com|weibo[.]cn|weibo[.]com|weixin[.]qq[.]com|whatsapp[.]com|wikipedia[.]org|work[.]weixin[.]qq[.]com|wx[.]qq[.]com|wx2[.]qq[.]com|x[.]ai|x[.]com|xhslink[.]com|xiaohongshu[.]com|xing[.]com|xyz[.]blueskyweb[.]app|ya[.]ru|yiyan[.]baidu[.]com|you[.]com|youtu[.]be|youtube[.]com|yuanbao[.]tencent[.]com|zalo[.]me|zhihu[.]com)|(aol[.]|deref-gmx[.]|google[.]|mail[.]aol[.]|mail[.]yahoo[.]|mail[.]yandex[.]|mail[.]zoho[.]|mastodon[.]|news[.]google[.]|pinterest[.]|yahoo[.]|yandex[.])(?:com|[a-z][a-z]|com?[.][a-z][a-z]))|(?:m|mobile|amp|l|lm|www[0-9]*)[.](.+[.].+))$', decode(unhex('5c315c325c33'))) AS site
                FROM (SELECT code, value FROM texts WHERE attribute = 'referrer' UNION ALL SELECT 0 AS code, '' AS value)
            )
        ) AS referrers ON referrer = referrer_code
        JOIN (SELECT code AS app_code, value AS app_name FROM (SELECT code, value FROM texts WHERE attribute = 'app' UNION ALL SELECT 0 AS code, '' AS value)) AS apps ON app = app_code
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            AND build = 1074741824 + day
    ) AS labelled
    GROUP BY day, is_bot, currency, label
    UNION ALL
    SELECT day, 'event' AS dimension, label AS value, 0 AS number,
        is_bot, currency, sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END) AS conversions, sum(is_first_of_name) AS converted, sum(amount) AS revenue
    FROM (
        SELECT day, currency, amount, is_first_of_name, CAST(NOT (bot = 0) AS BIGINT) AS is_bot,
            name AS label
        FROM credits
        WHERE workspace = 1 AND day BETWEEN 20174 AND 20174
            AND build = 1074741824 + day
    ) AS labelled
    GROUP BY day, is_bot, currency, label
) AS summarized;

INSERT INTO builds (workspace, day, build, scope, content, version, valid_at, joined_at, complete_to, stamp) VALUES (1, 20174, 1020174, 0, 'clicks', 1, 3, 0, 0, 0), (1, 20174, 1074761998, 0, 'conversions', 1, 4, 3, 0, 0);
