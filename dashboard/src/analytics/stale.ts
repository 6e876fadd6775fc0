import { useEffect, useState, useSyncExternalStore } from "react";
import { queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";

/** After this many milliseconds without an answer, the numbers on the screen no longer pass for the present ones. */
const patience = 10_000;

interface Renewed {
  data: unknown;
  isPlaceholderData: boolean;
  isFetching: boolean;
  error: Error | null;
}

const onAnswer = (notify: () => void) =>
  queries.getQueryCache().subscribe(({ type }) => type === "updated" && queueMicrotask(notify));

/** A costly view is renewed only after minutes, but the pipeline's status is asked for every few seconds. */
const isServerDown = () => queries.getQueryState(queryKeys.statsStatus)?.status === "error";

/** Whether a query shows another view's numbers, or numbers whose renewal has failed or hangs, or cannot reach the server. */
export function useStale({ data, isPlaceholderData, isFetching, error }: Renewed) {
  const down = useSyncExternalStore(onAnswer, isServerDown);
  const [overdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!isFetching) return;
    const timer = setTimeout(() => setOverdue(true), patience);
    return () => {
      clearTimeout(timer);
      setOverdue(false);
    };
  }, [isFetching]);
  return data !== undefined && (isPlaceholderData || overdue || down || error !== null);
}
