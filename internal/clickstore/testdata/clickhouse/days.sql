-- The days that wait to be rolled up. Every answer begins with this query, on its own range.

SELECT written.workspace, written.day, written.stamp, written.unfinished, written.conversions,
    toUnixTimestamp64Milli(now64(3)) - written.written_at AS quiet_ms,
    toUnixTimestamp64Milli(now64(3)) - written.last_unfinished AS unfinished_ms,
    coalesce(built.build, 0) AS present_build
FROM (
    SELECT workspace, day,
        CAST(sum(begun + finished) AS BIGINT) AS stamp,
        CAST(sum(begun - finished) AS BIGINT) AS unfinished,
        CAST(sum(conversions) AS BIGINT) AS conversions,
        CAST(max(written_at) AS BIGINT) AS written_at,
        CAST(arrayMax((began, still_open) -> if(still_open > 0, began, 0), sumMap(open_writes).1, sumMap(open_writes).2) AS BIGINT) AS last_unfinished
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
