import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useProblemText } from "@/api/problem";
import { tones, type Tone } from "./badge";
import { cn } from "./cn";

const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A hint, warning or error in the flow of the page. */
export function Notice({ tone = "neutral", action, className, children }: NoticeProps) {
  const Icon = icons[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={cn("flex items-start gap-2.5 rounded-lg px-3 py-2.5 text-[13px]/5", tones[tone], className)}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 grow wrap-anywhere">{children}</div>
      {action && <div className="-my-1.5 shrink-0 text-ink">{action}</div>}
    </div>
  );
}

/** Why a form was refused, or nothing when there is no error. */
export function ErrorNotice({ error, className }: { error?: Error | null; className?: string }) {
  const explain = useProblemText();
  if (!error) return null;
  return (
    <Notice tone="danger" className={className}>
      {explain(error)}
    </Notice>
  );
}
