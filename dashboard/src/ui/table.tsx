import type { ComponentProps } from "react";
import { cn } from "./cn";

/** A table that scrolls sideways when it must. Put thead, tbody and tr in it, with Th and Td. */
export function Table({ label, className, ...rest }: ComponentProps<"table"> & { label: string }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={cn("w-full text-left [&_tbody_tr]:border-t", className)} {...rest} />
    </div>
  );
}

interface Cell {
  numeric?: boolean;
}

export function Th({ numeric, className, ...rest }: ComponentProps<"th"> & Cell) {
  const look = "h-9 px-4 text-xs font-medium whitespace-nowrap text-muted";
  return <th scope="col" className={cn(look, numeric && "text-right", className)} {...rest} />;
}

export function Td({ numeric, className, ...rest }: ComponentProps<"td"> & Cell) {
  return <td className={cn("px-4 py-2.5", numeric && "text-right tabular-nums", className)} {...rest} />;
}
