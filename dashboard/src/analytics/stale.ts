import { useEffect, useState } from "react";

/** After this many milliseconds without an answer, the numbers on the screen no longer pass for the present ones. */
const patience = 10_000;

interface Renewed {
  data: unknown;
  isPlaceholderData: boolean;
  isFetching: boolean;
  error: Error | null;
}

/** Whether a query shows another view's numbers, or numbers whose renewal has failed or hangs. */
export function useStale({ data, isPlaceholderData, isFetching, error }: Renewed) {
  const [overdue, setOverdue] = useState(false);
  useEffect(() => {
    if (!isFetching) return;
    const timer = setTimeout(() => setOverdue(true), patience);
    return () => {
      clearTimeout(timer);
      setOverdue(false);
    };
  }, [isFetching]);
  return data !== undefined && (isPlaceholderData || overdue || error !== null);
}
