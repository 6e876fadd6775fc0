import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Menu } from "@/ui/menu";
import { Loaded, type Loadable } from "@/ui/states";
import { useCommonText } from "./text";

export function Rows({ children }: { children: ReactNode }) {
  return <ul className="divide-y">{children}</ul>;
}

interface LoadedRowsProps<T> {
  query: Loadable<{ items: T[] }>;
  /** How many grey rows hold the list's place while it loads. */
  rows?: number;
  empty?: ReactNode;
  children: (item: T) => ReactNode;
}

/** A list from the API, in its loading, error, empty or filled state. */
export function LoadedRows<T>({ empty, children, ...loaded }: LoadedRowsProps<T>) {
  return <Loaded {...loaded}>{({ items }) => (items.length > 0 ? <Rows>{items.map(children)}</Rows> : empty)}</Loaded>;
}

interface RowProps {
  lead: ReactNode;
  title: string;
  badges?: ReactNode;
  detail?: ReactNode;
  /** Shows all of a long detail, which is otherwise cut after three lines. */
  whole?: boolean;
  /** The row's controls. */
  children?: ReactNode;
}

/** One thing in a list. Unlike a table's row, it fits a phone. */
export function Row({ lead, title, badges, detail, whole, children }: RowProps) {
  return (
    <li className="flex items-center gap-3 px-4 py-3">
      <span className="contents max-sm:hidden">{lead}</span>
      <div className="min-w-0 grow">
        <div className="flex items-center gap-2">
          <span title={title} className="truncate font-medium">
            {title}
          </span>
          {badges}
        </div>
        {detail && <div className={cn("text-[13px] wrap-anywhere text-muted", !whole && "line-clamp-3")}>{detail}</div>}
      </div>
      {children && <div className="flex shrink-0 items-center gap-1">{children}</div>}
    </li>
  );
}

export function RowIcon({ icon: Icon }: { icon: LucideIcon }) {
  return (
    <span className="grid size-9 shrink-0 place-items-center rounded-full border bg-raised text-muted">
      <Icon />
    </span>
  );
}

export function RowMenu({ name, children }: { name: string; children: ReactNode }) {
  const t = useCommonText();
  return <Menu trigger={<IconButton icon={Ellipsis} label={t.actions(name)} />}>{children}</Menu>;
}
