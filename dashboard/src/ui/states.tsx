import { CloudAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useProblemText } from "@/api/problem";
import { Button } from "./button";
import { cn } from "./cn";
import { useUiText } from "./text";

/** A grey shape that holds the place of something still loading. It pulses only in a long wait, which spares a short one the painting. */
export function Skeleton({ className }: { className?: string }) {
  return <div className={cn("h-4 animate-pulse rounded-md bg-subtle [animation-delay:1s]", className)} />;
}

export function Loading({ rows = 3, className }: { rows?: number; className?: string }) {
  const t = useUiText();
  return (
    <div role="status" aria-label={t.loading} className={cn("flex flex-col gap-3 p-4", className)}>
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} className="h-8" />
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: ReactNode;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
  className?: string;
}

export function Empty({ icon: Icon, title, children, action, className }: EmptyProps) {
  return (
    <div className={cn("flex flex-col items-center justify-center px-6 py-12 text-center", className)}>
      <span className="mb-4 grid size-11 place-items-center rounded-xl border bg-raised text-muted shadow-xs">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <div className="mt-1 max-w-sm text-pretty wrap-anywhere text-muted">{children}</div>}
      {action && <div className="mt-5 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Failed({ error, retry, className }: { error: Error; retry?: () => unknown; className?: string }) {
  const t = useUiText();
  const explain = useProblemText();
  const action = retry && <Button onClick={() => void retry()}>{t.retry}</Button>;
  return (
    <div role="alert">
      <Empty icon={CloudAlert} title={t.failed} action={action} className={className}>
        {explain(error)}
      </Empty>
    </div>
  );
}

/** The part of a query that Loaded reads. */
export interface Loadable<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<T> {
  query: Loadable<T>;
  rows?: number;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, and its loading or error state until there is any. */
export function Loaded<T>({ query, rows, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading rows={rows} />;
}
