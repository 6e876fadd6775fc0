import { Info } from "lucide-react";
import { Popover as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";

interface PopoverProps extends Radix.PopoverContentProps, Pick<Radix.PopoverProps, "open" | "onOpenChange"> {
  trigger: ReactNode;
  /** Its name for screen readers. */
  label: string;
}

/** A panel that opens from a button. */
export function Popover({ trigger, label, open, onOpenChange, className, ...rest }: PopoverProps) {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          // A dialog underneath would otherwise stop the panel from scrolling.
          onWheel={(event) => event.stopPropagation()}
          onTouchMove={(event) => event.stopPropagation()}
          className={cn(
            "floating max-h-(--radix-popper-available-height) max-w-[calc(100vw-1rem)] overflow-y-auto p-3",
            className,
          )}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

/** An explanation behind a small "i". It opens on a click, since a phone cannot hover. */
export function InfoTip({ label, children }: { label: string; children: ReactNode }) {
  const trigger = (
    <button type="button" aria-label={label} className="-m-1 inline-flex rounded-full p-1 text-muted hover:text-ink">
      <Info className="size-3.5" />
    </button>
  );
  return (
    <Popover trigger={trigger} label={label} align="center" className="w-72 text-[13px]/normal">
      {children}
    </Popover>
  );
}
