import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "./button";
import { cn } from "./cn";
import { ErrorNotice } from "./notice";
import { useUiText } from "./text";

const widths = { sm: "sm:max-w-md", md: "sm:max-w-xl", xl: "sm:max-w-5xl" };

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof widths;
  footer?: ReactNode;
  onClose: () => void;
  /** Makes the body and footer one form, which a type="submit" button or Enter sends. */
  onSubmit?: () => void;
  children?: ReactNode;
}

/** A modal window, and a sheet on a phone. It is open while it is rendered: {editing && <Dialog …/>}. */
export function Dialog({ title, description, size = "sm", footer, onClose, onSubmit, children }: DialogProps) {
  const t = useUiText();
  const [opener] = useState(document.activeElement);
  const Body = onSubmit ? "form" : "div";
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 flex items-end justify-center bg-black/40 sm:items-center sm:p-6 dark:bg-black/65">
          <Radix.Content
            data-bottom-actions
            {...(description ? {} : { "aria-describedby": undefined })}
            // An accidental click must not throw away what was typed.
            onInteractOutside={(event) => onSubmit && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={cn(
              "relative flex max-h-[92dvh] w-full animate-appear flex-col rounded-t-2xl border bg-surface shadow-2xl outline-none sm:rounded-2xl",
              widths[size],
            )}
          >
            <div className="px-5 pt-5 pr-14 pb-3">
              <Radix.Title className="line-clamp-2 text-base font-semibold wrap-anywhere">{title}</Radix.Title>
              {description && (
                <Radix.Description className="mt-1 wrap-anywhere text-muted">{description}</Radix.Description>
              )}
            </div>
            <Body
              className="flex min-h-0 flex-col"
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit?.();
              }}
            >
              <div className="flex flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0">{children}</div>
              {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3.5">{footer}</div>}
            </Body>
            <IconButton icon={X} label={t.close} onClick={onClose} className="absolute top-4 right-4" />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, "footer"> {
  /** The label of the main button. */
  action: string;
  danger?: boolean;
  /** The mutation that onSubmit starts, for its spinner and its error. */
  status?: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
}

/** On a phone, the end of a long form is out of sight when its button is tapped. */
function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

/** A dialog with Cancel and one action: a short form, or a question before something that cannot be undone. */
export function FormDialog({ action, danger, status, children, ...rest }: FormDialogProps) {
  const t = useUiText();
  const footer = (
    <>
      <Button onClick={rest.onClose}>{t.cancel}</Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} busy={status?.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...rest} footer={footer}>
      {children}
      {status?.error && (
        <div ref={bringIntoView}>
          <ErrorNotice error={status.error} />
        </div>
      )}
    </Dialog>
  );
}
