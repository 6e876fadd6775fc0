import { useMutation, type QueryKey } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/api/client";
import { Button } from "@/ui/button";
import { CopyInput } from "@/ui/copy";
import { Dialog, FormDialog } from "@/ui/dialog";
import { Field } from "@/ui/field";
import { ErrorNotice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useCommonText } from "./text";

/** A mutation whose form shows its own error. It loads the stale queries again before it counts as done. */
export function useFormMutation<T>(call: () => Promise<T>, stale: QueryKey[], onDone?: (result: T) => unknown) {
  return useMutation({
    meta: { inline: true },
    mutationFn: call,
    async onSuccess(result) {
      await Promise.all(stale.map((queryKey) => queries.invalidateQueries({ queryKey })));
      onDone?.(result);
    },
  });
}

interface FormCardProps {
  title: string;
  description?: ReactNode;
  /** Stands beside the button. */
  note?: ReactNode;
  action?: string;
  disabled?: boolean;
  status?: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  children: ReactNode;
}

/** A card that is one short form. */
export function FormCard({ title, description, note, action, disabled, status, onSubmit, children }: FormCardProps) {
  const ui = useUiText();
  return (
    <Card>
      <CardHeader title={title} description={description} />
      <form
        aria-label={title}
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="flex max-w-md flex-col gap-4 p-4">
          {children}
          <ErrorNotice error={status?.error} />
        </div>
        <div className="flex items-center justify-between gap-4 rounded-b-xl border-t bg-canvas/60 px-4 py-3">
          <p className="text-[13px] text-muted">{note}</p>
          <Button type="submit" variant="primary" size="sm" disabled={disabled} busy={status?.isPending}>
            {action ?? ui.save}
          </Button>
        </div>
      </form>
    </Card>
  );
}

interface ConfirmProps<T> {
  title: string;
  description: ReactNode;
  action: string;
  call: () => Promise<T>;
  stale: QueryKey[];
  /** The toast that follows. */
  done: string | ((result: T) => string);
  onClose: () => void;
}

/** Asks before something that takes access or data away. */
export function Confirm<T>({ call, stale, done, ...dialog }: ConfirmProps<T>) {
  const change = useFormMutation(call, stale, (result) => {
    toast(typeof done === "string" ? done : done(result));
    dialog.onClose();
  });
  return <FormDialog danger status={change} onSubmit={change.mutate} {...dialog} />;
}

interface RevealProps {
  title: string;
  description: string;
  label: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}

/** Shows a secret for the only time. It is a form, so that an accidental click beside it does not close it. */
export function Reveal({ label, secret, children, ...dialog }: RevealProps) {
  const t = useCommonText();
  const done = (
    <Button type="submit" variant="primary">
      {t.done}
    </Button>
  );
  return (
    <Dialog size="md" footer={done} onSubmit={dialog.onClose} {...dialog}>
      <Field label={label}>
        <CopyInput value={secret} />
      </Field>
      {children}
    </Dialog>
  );
}
