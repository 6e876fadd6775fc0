-- The days that wait to be rolled up. Every answer begins with this query, on its own range.

SELECT written.workspace, written.day, written.stamp, written.unfinished, written.conversions,
    epoch_ms(get_current_timestamp()) - written.written_at AS quiet_ms,
    epoch_ms(get_current_timestamp()) - written.last_unfinished AS unfinished_ms,
    coalesce(built.build, 0) AS present_build
FROM (
    SELECT workspace, day,
        CAST(sum(begun + finished) AS BIGINT) AS stamp,
        CAST(sum(begun - finished) AS BIGINT) AS unfinished,
        CAST(sum(conversions) AS BIGINT) AS conversions,
        CAST(max(written_at) AS BIGINT) AS written_at,
        CAST(max(written_at) AS BIGINT) AS last_unfinished
    FROM writes
    WHERE true
    GROUP BY workspace, day
) AS written
LEFT JOIN (
    SELECT workspace, day, stamp, max(build) AS build
    FROM builds
    WHERE true
    GROUP BY workspace, day, stamp
) AS built
ON written.workspace = built.workspace AND written.day = built.day AND written.stamp = built.stamp
WHERE coalesce(built.build, 0) = 0
ORDER BY written.workspace, written.day;
