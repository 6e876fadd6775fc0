import { Tabs as Radix, ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn";

interface ChoiceProps<T> {
  /** The group's name for screen readers. */
  label: string;
  value: T;
  options: readonly { value: T; label: ReactNode }[];
  onChange: (value: T) => void;
  className?: string;
}

const tabClass =
  "flex h-11 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 transition-colors hover:text-ink data-[state=active]:border-ink data-[state=active]:text-ink";

type TabsProps<T> = ChoiceProps<T> & { children: ReactNode };

/** Underlined tabs. The children are the chosen tab's content, and className goes to the bar. */
export function Tabs<T extends string>({ label, value, options, onChange, className, children }: TabsProps<T>) {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as T)} className="flex min-w-0 grow flex-col">
      <div className={cn("flex border-b", className)}>
        <Radix.List aria-label={label} className="-mb-px flex gap-5 overflow-x-auto">
          {options.map((option) => (
            <Radix.Trigger key={option.value} value={option.value} className={tabClass}>
              {option.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
      </div>
      <Radix.Content value={value} className="grow -outline-offset-2">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** A few choices side by side, of which one is on. */
export function Segmented<T extends string>({ label, value, options, onChange, className }: ChoiceProps<T>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as T)}
      className={cn("inline-flex h-9 shrink-0 rounded-lg bg-subtle p-0.5", className)}
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="flex grow items-center justify-center gap-1.5 rounded-md px-3 text-[13px] font-medium whitespace-nowrap text-muted hover:text-ink data-[state=on]:bg-surface data-[state=on]:text-ink data-[state=on]:shadow-sm dark:data-[state=on]:bg-line-strong"
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
