import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";

const itemClass =
  "flex min-h-8 cursor-pointer items-center gap-2.5 rounded-md px-2 py-1.5 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-subtle";

/** A list of actions that opens from a button. */
export function Menu({ trigger, className, ...rest }: Radix.DropdownMenuContentProps & { trigger: ReactNode }) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className={cn(
            "floating max-h-(--radix-popper-available-height) max-w-80 min-w-48 overflow-y-auto p-1",
            className,
          )}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

type MenuItemProps = Radix.DropdownMenuItemProps & { icon?: LucideIcon; danger?: boolean };

/** One action. With asChild, the child is a link and holds its own icon. */
export function MenuItem({ icon: Icon, danger, children, ...rest }: MenuItemProps) {
  return (
    <Radix.Item className={cn(itemClass, danger ? "text-danger" : "[&>svg]:text-muted")} {...rest}>
      {rest.asChild ? (
        children
      ) : (
        <>
          {Icon && <Icon />}
          {children}
        </>
      )}
    </Radix.Item>
  );
}

interface MenuChoiceProps<T> {
  label?: string;
  value: T;
  options: readonly { value: T; label: ReactNode }[];
  onChange: (value: T) => void;
}

/** Items of which one is ticked. */
export function MenuChoice<T extends string>({ label, value, options, onChange }: MenuChoiceProps<T>) {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={(next) => onChange(next as T)}>
      {label && <Radix.Label className="px-2 pt-1.5 pb-1 text-xs text-muted">{label}</Radix.Label>}
      {options.map((option) => (
        <Radix.RadioItem key={option.value} value={option.value} className={itemClass}>
          <span className="grow truncate">{option.label}</span>
          <Radix.ItemIndicator>
            <Check className="text-accent" />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
