-- The times at which a day's unfinished writes began, and how many began at each. A write adds 1 under its time when it
-- begins and -1 when it ends, and sumMap drops the times that come to 0. The default serves rows from before this column.
ALTER TABLE writes ADD COLUMN IF NOT EXISTS
    open_writes SimpleAggregateFunction(sumMap, Tuple(Array(Int64), Array(Int64))) DEFAULT ([written_at], [begun - finished]);
