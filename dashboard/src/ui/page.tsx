import { useEffect, type ComponentProps, type ReactNode } from "react";
import { cn } from "./cn";

/** Names the browser's tab. */
export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Hoptrail`;
  }, [title]);
}

interface PageProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** A link back, above the title. */
  above?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** The frame of a page inside the shell: its heading, its actions, and its children in a spaced column. */
export function Page({ title, description, actions, above, className, children }: PageProps) {
  useTitle(title);
  return (
    <div className={cn("mx-auto flex w-full max-w-6xl flex-col gap-5 px-4 py-5 md:px-8 md:py-7", className)}>
      <div className="flex flex-wrap items-end justify-between gap-x-4 gap-y-3">
        <div className="min-w-0 grow basis-40">
          {above}
          <h1 className="truncate text-xl/9 font-semibold tracking-tight">{title}</h1>
          {description && <div className="text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** A bordered panel with no padding of its own. */
export function Card({ className, ...rest }: ComponentProps<"section">) {
  return <section className={cn("min-w-0 rounded-xl border bg-surface", className)} {...rest} />;
}

export function CardHeader({ title, description, actions }: Pick<PageProps, "title" | "description" | "actions">) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-3 border-b px-4 py-3.5">
      <div className="min-w-0 grow basis-56">
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="mt-0.5 text-[13px] text-muted">{description}</p>}
      </div>
      {actions}
    </div>
  );
}
