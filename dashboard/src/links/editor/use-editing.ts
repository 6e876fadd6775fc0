import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useRouter } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import type { Schemas } from "@/api/client";
import { useProblemText } from "@/api/problem";
import { useSession } from "@/app/session";
import { toast } from "@/ui/toast";
import type { ShortLink } from "../api";
import { changesOf, type Draft } from "./draft";
import { basedOn, edited, editsSince, keptEdits, type Edits, type Lists } from "./edits";
import { useEditorText } from "./text";

export interface Saving {
  /** Undefined for a new link. */
  link?: ShortLink;
  start: Draft;
  save: (changes: Schemas["LinkEdit"]) => Promise<ShortLink>;
  /** Called after a save, unless the user has left the form. */
  onSaved?: (link: ShortLink) => Promise<unknown>;
}

/** The state of a link's form. An edit stays until it is saved or the user discards it. */
export function useEditing({ link, start, save, onSaved }: Saving, zone: string) {
  const t = useEditorText();
  const explain = useProblemText();
  const router = useRouter();
  const { user, workspace } = useSession();
  const formOf = (id = "new") => `${user.id}/${workspace.id}/${id}`;
  const form = formOf(link?.id);
  const edits = keptEdits.useValue(form);
  const draft = edited(start, edits);
  const changes = changesOf(draft, start, zone);
  const unsaved = Object.keys(changes).length > 0;
  const shown = useRef(false);

  const saving = useMutation({
    mutationKey: [form],
    meta: { inline: true },
    mutationFn: (sent: { edits: Edits; lists: Lists; changes: Schemas["LinkEdit"] }) => save(sent.changes),
    async onSuccess(saved, sent) {
      // What was typed while a link was being made goes along to the link's own page.
      keptEdits.set(formOf(saved.id), editsSince(sent.edits, sent.lists, keptEdits.get(form)));
      if (shown.current) await onSaved?.(saved);
      if (!link) keptEdits.set(form, {});
    },
    onError(error, sent) {
      keptEdits.set(form, { ...sent.edits, ...keptEdits.get(form) });
      if (shown.current) return;
      const run = () => router.navigate(link ? { to: "/links/$id", params: { id: link.id } } : { to: "/links/new" });
      toast(new Error(t.notSaved(explain(error))), { action: { label: t.backToEdits, run } });
    },
  });
  // A save that began before the user left this form and came back counts too.
  const busy = useIsMutating({ mutationKey: [form] }) > 0;

  const worthKeeping = useRef(true);
  useEffect(() => {
    worthKeeping.current = unsaved || busy;
  });
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
      if (!worthKeeping.current) keptEdits.set(form, {});
    };
  }, [form]);

  const replace = (next: Edits) => {
    keptEdits.set(form, next);
    if (saving.error) saving.reset();
  };
  return {
    draft,
    unsaved,
    busy,
    error: saving.error,
    /** Whether there are edits that no save under way carries. */
    unsent: unsaved && !(saving.isPending && saving.variables.edits === edits),
    set: (edit: Partial<Draft>) => replace({ ...edits, ...basedOn(start, edit) }),
    discard: () => replace({}),
    submit: () => saving.mutate({ edits, lists: draft, changes }),
  };
}
