-- The sparklines of links 3 and 7 in Germany.

SELECT link AS of_link, CAST(0 + ((time - (1743033600000)) // 86400000) AS BIGINT) AS bucket, CAST(count(*) AS BIGINT) AS volume
FROM clicks
WHERE workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
    AND bot = 0
    AND link IN (3, 7)
    AND "country" IN (SELECT code FROM (SELECT code, value FROM texts WHERE attribute = 'country' UNION ALL SELECT 0 AS code, '' AS value) WHERE value IN (decode(unhex('4445'))))
    AND day BETWEEN 20174 AND 20175
    AND NOT (false)
GROUP BY of_link, bucket;
