-- A series of clicks alone, as the heatmap asks for it.

SELECT CAST(0 + intDiv((time - (1743033600000)), 86400000) AS BIGINT) AS bucket, CAST(sum(clicks) AS BIGINT) AS volume
FROM slots
WHERE workspace = 1
    AND time >= 1743033600000 AND time < 1743206400000
    AND traffic = 'human'
    AND day BETWEEN 20174 AND 20174 AND build BETWEEN 1020174 AND 1020174
GROUP BY bucket
UNION ALL
SELECT CAST(0 + intDiv((time - (1743033600000)), 86400000) AS BIGINT) AS bucket, CAST(count(*) AS BIGINT) AS volume
FROM clicks FINAL
WHERE workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
    AND bot = ''
    AND day BETWEEN 20175 AND 20175
GROUP BY bucket;
