import { useMutation } from "@tanstack/react-query";
import { api, type Schemas } from "@/api/client";
import { toast } from "@/ui/toast";
import { refreshLinks, type ShortLink } from "../api";
import { useLinkText } from "../text";

export type Change = Schemas["BulkChange"];

/** What each dialog that edits several links is given. onClose follows a success too. */
export interface BulkDialogProps {
  links: ShortLink[];
  onDone?: () => void;
  onClose: () => void;
}

const batchLimit = 1000;
const opposites: Partial<Record<Change["action"], Change["action"]>> = {
  archive: "unarchive",
  unarchive: "archive",
  delete: "restore",
  restore: "delete",
  track: "untrack",
  untrack: "track",
};

/** Splits ids into as many as one request takes. */
export function batchesOf(ids: string[]) {
  return Array.from({ length: Math.ceil(ids.length / batchLimit) }, (_, n) =>
    ids.slice(n * batchLimit, (n + 1) * batchLimit),
  );
}

/** Returns the ids of the links that changed. The others were as asked already. */
async function send(change: Change) {
  const changed: string[] = [];
  for (const ids of batchesOf(change.ids)) {
    const { data } = await api.POST("/api/v1/links/bulk", { body: { ...change, ids, report: true } });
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
