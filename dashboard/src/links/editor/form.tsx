import { useMutation } from "@tanstack/react-query";
import { useBlocker } from "@tanstack/react-router";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { ApiError, useProblemText } from "@/api/problem";
import type { Schemas } from "@/api/client";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { ErrorNotice } from "@/ui/notice";
import { Card } from "@/ui/page";
import type { ShortLink } from "../api";
import { Basics } from "./basics";
import { changesOf, type Draft, type Editing } from "./draft";
import { editorZone } from "./inputs";
import { PasswordFold, RedirectFold, ScheduleFold, UtmFold } from "./options";
import { RulesFold } from "./rules";
import { Tester } from "./tester";
import { useEditorText } from "./text";
import { VariantsFold } from "./variants";

interface FormProps {
  /** Undefined for a new link. */
  link?: ShortLink;
  start: Draft;
  readOnly?: boolean;
  save: (changes: Schemas["LinkEdit"]) => Promise<unknown>;
  /** Shown beside the form, above the tester. */
  aside?: ReactNode;
}

/** The settings of a link. It holds only what was edited, so the rest follows the saved link. */
export function LinkForm({ link, start, readOnly, save, aside }: FormProps) {
  const t = useEditorText();
  const explain = useProblemText();
  const zone = editorZone.useValue();
  const form = useRef<HTMLFormElement>(null);
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const draft = { ...start, ...edits };
  const changes = changesOf(draft, start, zone);
  const unsaved = Object.keys(changes).length > 0;
  const saving = useMutation({
    meta: { inline: true },
    mutationFn: () => save(changes),
    onSuccess: () => setEdits({}),
  });
  const { error } = saving;
  const leaving = useBlocker({ shouldBlockFn: () => true, disabled: !unsaved || saving.isPending, withResolver: true });

  useEffect(() => {
    if (error) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [error]);

  const refusedField = error instanceof ApiError && error.field && error.field in draft ? error.field : undefined;
  const change = (next: Partial<Draft>) => {
    setEdits(next);
    if (error) saving.reset();
  };
  const editing: Editing = {
    draft,
    zone,
    set: (edit) => change({ ...edits, ...edit }),
    errorOf: (field) => (error && field === refusedField ? explain(error) : undefined),
  };
  return (
    <div className={link ? "grid gap-5 lg:grid-cols-[minmax(0,1fr)_19rem]" : undefined}>
      <form
        ref={form}
        className="flex min-w-0 flex-col gap-5"
        onSubmit={(event) => {
          event.preventDefault();
          if (unsaved) saving.mutate();
        }}
      >
        <fieldset disabled={readOnly} className="flex min-w-0 flex-col gap-5">
          <Basics {...editing} link={link} />
          <Card className="divide-y overflow-hidden">
            <UtmFold {...editing} />
            <ScheduleFold {...editing} />
            <PasswordFold {...editing} saved={link?.has_password ?? false} />
            <RulesFold {...editing} />
            <VariantsFold {...editing} />
            <RedirectFold {...editing} />
          </Card>
        </fieldset>
        {!refusedField && <ErrorNotice error={error} />}
        {(unsaved || !link) && (
          <div
            className={cn(
              "sticky bottom-17 z-10 flex items-center justify-end gap-2 md:bottom-4",
              link &&
                "mx-auto w-full max-w-md animate-appear rounded-2xl border border-line-strong bg-raised py-2 pr-2 pl-4 shadow-xl shadow-black/15",
            )}
          >
            {link && (
              <>
                <span className="grow truncate text-[13px] text-muted">{t.unsaved}</span>
                <Button variant="ghost" onClick={() => change({})}>
                  {t.discard}
                </Button>
              </>
            )}
            <Button type="submit" variant="primary" busy={saving.isPending}>
              {link ? t.save : t.create}
            </Button>
          </div>
        )}
      </form>
      {link && (
        <div className="flex min-w-0 flex-col gap-5">
          {aside}
          <Tester link={link} rules={draft.rules} zone={zone} unsaved={unsaved} />
        </div>
      )}
      {leaving.status === "blocked" && (
        <FormDialog
          danger
          title={t.leaveTitle}
          description={t.leaveHint}
          action={t.leave}
          onSubmit={leaving.proceed}
          onClose={leaving.reset}
        />
      )}
    </div>
  );
}
