import { useMutation, type QueryKey } from "@tanstack/react-query";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/api/client";
import { messages } from "@/i18n/language";
import { Button, IconButton } from "@/ui/button";
import { CopyInput } from "@/ui/copy";
import { Dialog, FormDialog } from "@/ui/dialog";
import { Field } from "@/ui/field";
import { Menu } from "@/ui/menu";
import { ErrorNotice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";

/** The words that several sections use. */
export const useCommonText = messages(
  {
    name: "Name",
    you: "You",
    edit: "Edit",
    revoke: "Revoke",
    remove: "Remove",
    done: "Done",
    saved: "Saved.",
    actions: (name: string) => `Actions for ${name}`,
  },
  {
    name: "名称",
    you: "你",
    edit: "编辑",
    revoke: "撤销",
    remove: "移除",
    done: "完成",
    saved: "已保存。",
    actions: (name) => `${name} 的操作`,
  },
);

/** A mutation whose form shows its own error. It loads the stale queries again before it counts as done. */
export function useChange<T>(call: () => Promise<T>, stale: QueryKey[], onDone?: (result: T) => unknown) {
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

export function Rows({ children }: { children: ReactNode }) {
  return <ul className="divide-y">{children}</ul>;
}

interface RowProps {
  lead: ReactNode;
  title: string;
  badges?: ReactNode;
  detail?: ReactNode;
  /** The row's controls. */
  children?: ReactNode;
}

/** One thing in a list. Unlike a table's row, it fits a phone. */
export function Row({ lead, title, badges, detail, children }: RowProps) {
  return (
    <li className="flex items-center gap-3 px-4 py-3">
      <span className="contents max-sm:hidden">{lead}</span>
      <div className="min-w-0 grow">
        <div className="flex items-center gap-2">
          <span title={title} className="truncate font-medium">
            {title}
          </span>
          {badges}
        </div>
        {detail && <div className="line-clamp-3 text-[13px] wrap-anywhere text-muted">{detail}</div>}
      </div>
      {children && <div className="flex shrink-0 items-center gap-1">{children}</div>}
    </li>
  );
}

export function RowIcon({ icon: Icon }: { icon: LucideIcon }) {
  return (
    <span className="grid size-9 shrink-0 place-items-center rounded-full border bg-raised text-muted">
      <Icon />
    </span>
  );
}

export function RowMenu({ name, children }: { name: string; children: ReactNode }) {
  const t = useCommonText();
  return <Menu trigger={<IconButton icon={Ellipsis} label={t.actions(name)} />}>{children}</Menu>;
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
  const change = useChange(call, stale, (result) => {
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

/** Shows a secret for the only time. It is a form, so that a stray click beside it does not close it. */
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
