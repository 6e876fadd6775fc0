import { ChevronDown, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { cn } from "@/ui/cn";
import { useEditorText } from "./text";

interface FoldProps {
  icon: LucideIcon;
  title: string;
  /** What is set inside, if anything. */
  summary?: string | false;
  /** Shown when nothing is. */
  otherwise?: string;
  /** Opens it, so that a refusal is seen. */
  refused?: boolean;
  children: ReactNode;
}

/** A group of settings that is closed until it is wanted. */
export function Fold({ icon: Icon, title, summary, otherwise, refused, children }: FoldProps) {
  const t = useEditorText();
  const [open, setOpen] = useState(false);
  if (refused && !open) setOpen(true);
  return (
    <details
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      // The browser cannot point at an invalid field that is folded away.
      onInvalid={(event) => (event.currentTarget.open = true)}
      className="group/fold"
    >
      <summary className="flex h-13 list-none items-center gap-3 px-4 -outline-offset-2 hover:bg-canvas/70 sm:px-5">
        <Icon className={summary ? "text-accent" : "text-muted"} />
        <span className="shrink-0 font-medium">{title}</span>
        <span className={cn("w-0 grow truncate text-right text-[13px]", summary ? "text-accent" : "text-muted")}>
          {summary || (otherwise ?? t.off)}
        </span>
        <ChevronDown className="text-muted transition-transform group-open/fold:rotate-180" />
      </summary>
      <div className="flex flex-col gap-4 px-4 pt-1 pb-5 sm:px-5">{children}</div>
    </details>
  );
}
