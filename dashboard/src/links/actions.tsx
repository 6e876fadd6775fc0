import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Archive, ArchiveRestore, ChartLine, EllipsisVertical, Pencil, QrCode, RotateCcw, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, type Schemas } from "@/api/client";
import { useSession } from "@/app/session";
import { IconButton } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/menu";
import { toast } from "@/ui/toast";
import { readable, refreshLinks, type ShortLink } from "./api";
import { QrDialog } from "./qr";
import { useLinkText } from "./text";

type Change = Schemas["BulkChange"];

const batchLimit = 1000;
const opposites: Partial<Record<Change["action"], Change["action"]>> = {
  archive: "unarchive",
  unarchive: "archive",
  delete: "restore",
  restore: "delete",
  track: "untrack",
  untrack: "track",
};
const icons = { archive: Archive, unarchive: ArchiveRestore, delete: Trash2, restore: RotateCcw, purge: Trash2 };

/** Returns the ids of the links that changed. The others were as asked already. */
async function send(change: Change) {
  const changed: string[] = [];
  for (let start = 0; start < change.ids.length; start += batchLimit) {
    const batch = { ...change, ids: change.ids.slice(start, start + batchLimit), report: true };
    const { data } = await api.POST("/api/v1/links/bulk", { body: batch });
    changed.push(...(data as Schemas["BulkReport"]).changed);
  }
  return changed;
}

/** Changes links, says so, and offers to undo what has an opposite. */
export function useBulkChange(onDone?: (change: Change) => unknown) {
  const t = useLinkText();
  return useMutation({
    mutationFn: send,
    async onSuccess(ids, change) {
      const { action } = change;
      const opposite = opposites[action];
      const undo = opposite && (() => send({ ids, action: opposite }).finally(() => void refreshLinks()));
      if (ids.length > 0) toast(t.done[action](ids.length), { undo });
      else toast(action === "tag" || action === "untag" ? t.unchanged[action] : t.unchanged.shelf);
      await onDone?.(change);
    },
    onSettled: () => void refreshLinks(),
  });
}

/** What can be done to links of one shelf, and the question that a purge asks first. */
export function useShelfActions(links: ShortLink[], onDone?: (change: Change) => unknown) {
  const t = useLinkText();
  const change = useBulkChange(onDone);
  const [purging, setPurging] = useState(false);
  const ids = links.map((link) => link.id);
  const names = links[0]?.deleted_at
    ? (["restore", "purge"] as const)
    : ([links[0]?.archived ? "unarchive" : "archive", "delete"] as const);
  const actions = names.map((action) => ({
    label: t[action],
    icon: icons[action],
    danger: action === "delete" || action === "purge",
    run: () => (action === "purge" ? setPurging(true) : change.mutate({ ids, action })),
  }));
  const question = purging && (
    <FormDialog
      danger
      title={t.purgeTitle(ids.length)}
      description={t.purgeHint}
      action={t.purge}
      status={{ isPending: change.isPending, error: null }}
      onSubmit={() => change.mutate({ ids, action: "purge", if_deleted: true }, { onSettled: () => setPurging(false) })}
      onClose={() => setPurging(false)}
    />
  );
  return { actions, question, busy: change.isPending };
}

interface LinkMenuProps {
  link: ShortLink;
  trigger?: ReactNode;
  /** Leaves out the ways to what the link's own page already shows. */
  onOwnPage?: boolean;
  onDone?: (change: Change) => unknown;
}

export function LinkMenu({ link, trigger, onOwnPage, onDone }: LinkMenuProps) {
  const t = useLinkText();
  const { canEdit } = useSession();
  const { actions, question } = useShelfActions([link], onDone);
  const [showQr, setShowQr] = useState(false);
  return (
    <>
      <Menu trigger={trigger ?? <IconButton icon={EllipsisVertical} label={t.actionsFor(readable(link.short_url))} />}>
        {!onOwnPage && (
          <>
            <MenuItem asChild>
              <Link to="/links/$id" params={{ id: link.id }}>
                <Pencil />
                {canEdit && !link.deleted_at ? t.edit : t.details}
              </Link>
            </MenuItem>
            <MenuItem asChild>
              <Link to="/analytics" search={{ link: link.id }}>
                <ChartLine />
                {t.analytics}
              </Link>
            </MenuItem>
            <MenuItem icon={QrCode} onSelect={() => setShowQr(true)}>
              {t.qr}
            </MenuItem>
            {canEdit && <MenuSeparator />}
          </>
        )}
        {canEdit &&
          actions.map(({ label, run, ...look }) => (
            <MenuItem key={label} onSelect={run} {...look}>
              {label}
            </MenuItem>
          ))}
      </Menu>
      {question}
      {showQr && <QrDialog link={link} onClose={() => setShowQr(false)} />}
    </>
  );
}
