import { LoaderCircle, type LucideIcon } from "lucide-react";
import { Slot } from "radix-ui";
import type { ComponentProps } from "react";
import { cn } from "./cn";

const variants = {
  primary: "bg-ink text-surface shadow-xs hover:bg-ink/85",
  secondary: "border border-line-strong/70 bg-surface shadow-xs hover:bg-subtle data-[state=open]:bg-subtle",
  ghost: "text-muted hover:bg-subtle hover:text-ink data-[state=open]:bg-subtle",
  danger: "bg-danger text-surface shadow-xs hover:bg-danger/90",
};
const sizes = { sm: "h-8 gap-1.5 px-2.5 text-[13px]", md: "h-9 gap-2 px-3.5", lg: "h-11 gap-2 px-5" };

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks. */
  busy?: boolean;
  /** Gives the look to the only child, such as a link. */
  asChild?: boolean;
}

export function Button(props: ButtonProps) {
  const { variant = "secondary", size = "md", icon: Icon, busy, asChild, className, children, ...rest } = props;
  // A quick server can answer between the two clicks of a double click. The second would then act again, or press
  // the button that has taken this one's place.
  const acts = busy !== undefined || rest.type === "submit";
  const Element = asChild ? Slot.Root : "button";
  return (
    <Element
      type={asChild ? undefined : "button"}
      {...rest}
      onClick={(event) => (acts && event.detail > 1 ? event.preventDefault() : rest.onClick?.(event))}
      disabled={rest.disabled || busy}
      className={cn(
        "inline-flex shrink-0 items-center justify-center rounded-lg font-medium whitespace-nowrap transition-colors select-none disabled:pointer-events-none disabled:opacity-50",
        variants[variant],
        sizes[size],
        className,
      )}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Element>
  );
}

/** A square button whose label is its tooltip and its name for screen readers. */
export function IconButton({ label, size = "sm", className, ...rest }: ButtonProps & { label: string }) {
  return (
    <Button
      variant="ghost"
      size={size}
      aria-label={label}
      title={label}
      className={cn("aspect-square px-0", className)}
      {...rest}
    />
  );
}
