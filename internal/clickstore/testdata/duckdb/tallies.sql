-- The totals of the links that were clicked on the second of two days.

SELECT link, CAST(sum(people - from_files) AS BIGINT) AS live, CAST(sum(from_files) AS BIGINT) AS imported
FROM (
    SELECT link,
        CAST(max(day < 20174 OR day BETWEEN 20175 AND 20175) AS BIGINT) AS wanted,
        CAST(count(*) FILTER (WHERE day >= 20174 AND bot = 0) AS BIGINT) AS people,
        CAST(count(*) FILTER (WHERE day >= 20174 AND bot = 0 AND imported) AS BIGINT) AS from_files
    FROM clicks
    WHERE workspace = 1 AND day BETWEEN 20175 AND 20175
    GROUP BY link
    UNION ALL
    SELECT number AS link,
        CAST(0 AS BIGINT) AS wanted,
        CASE WHEN dimension = 'link' THEN human_clicks ELSE 0 END AS people,
        CASE WHEN dimension = 'imported_link' THEN human_clicks ELSE 0 END AS from_files
    FROM rollups
    WHERE workspace = 1 AND dimension IN ('link', 'imported_link') AND day BETWEEN 20174 AND 20174 AND build BETWEEN 1020174 AND 1020174
) AS parts
GROUP BY link
HAVING max(wanted) = 1;
