import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import {
  Archive,
  ArchiveRestore,
  ChartLine,
  CopyPlus,
  FolderInput,
  EllipsisVertical,
  Pencil,
  QrCode,
  RotateCcw,
  Trash2,
} from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body } from "@/api/client";
import { useSession } from "@/app/session";
import { IconButton } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Menu, MenuItem, MenuSeparator } from "@/ui/menu";
import { toast } from "@/ui/toast";
import { readable, refreshLinks, type ShortLink } from "./api";
import { useBulkChange, type Change } from "./bulk/change";
import { BulkDialog } from "./bulk/dialogs";
import { useFolderText } from "./folders";
import { QrDialog } from "./qr-dialog";
import { useLinkText } from "./text";

const icons = { archive: Archive, unarchive: ArchiveRestore, delete: Trash2, restore: RotateCcw, purge: Trash2 };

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
  const folderText = useFolderText();
  const [moving, setMoving] = useState(false);
  const navigate = useNavigate();
  const duplicate = useMutation({
    mutationFn: () => body(api.POST("/api/v1/links/{id}/duplicate", { params: { path: { id: link.id } }, body: {} })),
    onSuccess(copy) {
      toast(t.duplicated(readable(copy.short_url)));
      void refreshLinks();
    },
  });
  const openCopy = ({ id }: ShortLink) => void navigate({ to: "/links/$id", params: { id } });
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
        {canEdit && !link.deleted_at && (
          <>
            <MenuItem
              icon={CopyPlus}
              disabled={duplicate.isPending}
              onSelect={() => duplicate.mutate(undefined, { onSuccess: openCopy })}
            >
              {t.duplicate}
            </MenuItem>
            {!onOwnPage && (
              <MenuItem icon={FolderInput} onSelect={() => setMoving(true)}>
                {folderText.move}
              </MenuItem>
            )}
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
      {moving && <BulkDialog edit="move" links={[link]} onClose={() => setMoving(false)} />}
      {showQr && <QrDialog link={link} onClose={() => setShowQr(false)} />}
    </>
  );
}
