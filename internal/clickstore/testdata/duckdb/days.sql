-- The days that wait to be rolled up. Every answer begins with this query, on its own range.

SELECT workspace, day, stamp, click_stamp, unfinished, conversions, quiet_ms, unfinished_ms,
    max(CASE WHEN content = 'no repeats' AND valid_at = click_stamp THEN build ELSE 0 END) AS present_proof,
    max(CASE WHEN content = 'conversions' AND valid_at = stamp THEN build ELSE 0 END) AS present_credits,
    max(CASE WHEN content = 'clicks' AND valid_at = click_stamp THEN build ELSE 0 END) AS present_build
FROM (
    SELECT workspace, day,
        CAST(sum(begun + finished) AS BIGINT) AS stamp,
        CAST(1 + sum(begun + finished - conversion_stamp) AS BIGINT) AS click_stamp,
        CAST(sum(begun - finished) AS BIGINT) AS unfinished,
        CAST(sum(conversions) AS BIGINT) AS conversions,
        CAST(epoch_ms(get_current_timestamp()) - max(written_at) AS BIGINT) AS quiet_ms,
        CAST(epoch_ms(get_current_timestamp()) - max(written_at) AS BIGINT) AS unfinished_ms
    FROM writes
    WHERE true
    GROUP BY workspace, day
) AS written
LEFT JOIN (
    SELECT workspace AS built_workspace, day AS built_day, content, valid_at, build
    FROM builds
    WHERE true AND scope = 0 AND version = 1 AND valid_at <> 0
) AS built
ON workspace = built_workspace AND day = built_day
GROUP BY workspace, day, stamp, click_stamp, unfinished, conversions, quiet_ms, unfinished_ms
HAVING present_build = 0 OR (conversions > 0 AND present_credits = 0)
ORDER BY workspace, day;
