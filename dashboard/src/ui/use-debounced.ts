import { useEffect, useState } from "react";

/** The value, once it has stopped changing. */
export function useDebounced<T>(value: T, delay = 250) {
  const [steady, setSteady] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSteady(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return steady;
}
