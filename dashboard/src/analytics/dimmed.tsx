import type { ComponentProps } from "react";
import { cn } from "@/ui/cn";

/** Fades numbers while they are stale, and tells screen readers so. */
export function Dimmed({ stale, className, ...rest }: ComponentProps<"div"> & { stale: boolean }) {
  return <div aria-busy={stale} className={cn("transition-opacity", stale && "opacity-50", className)} {...rest} />;
}
