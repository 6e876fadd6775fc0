-- The sparklines of links 3 and 7 in Germany.

SELECT link AS of_link, CAST(0 + intDiv((time - (1743033600000)), 86400000) AS BIGINT) AS bucket, CAST(count(*) AS BIGINT) AS volume
FROM clicks FINAL
WHERE workspace = 1 AND time >= 1743033600000 AND time < 1743206400000
    AND bot = ''
    AND link IN (3, 7)
    AND "country" IN (unhex('4445'))
    AND day BETWEEN 20174 AND 20175
    AND NOT (false)
GROUP BY of_link, bucket;
