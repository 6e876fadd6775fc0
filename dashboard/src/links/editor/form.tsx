import { useBlocker } from "@tanstack/react-router";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { ApiError, useProblemText } from "@/api/problem";
import { PreviewFold } from "@/brand/preview";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { AliasesFold } from "./aliases";
import { Basics } from "./basics";
import type { Editing } from "./draft";
import { editorZone } from "./inputs";
import { OpenAppFold } from "./open-app";
import { PasswordFold, RedirectFold, ScheduleFold, UtmFold } from "./options";
import { OwnDataFold } from "./own-data";
import { RulesFold } from "./rules";
import { Tester } from "./tester";
import { useEditorText } from "./text";
import { useEditing, type Saving } from "./use-editing";
import { VariantsFold } from "./variants";

interface FormProps extends Saving {
  readOnly?: boolean;
  /** Shown beside the form, above the tester. */
  aside?: ReactNode;
}

/** The settings of a link. It holds only what was edited, so the rest follows the saved link. */
export function LinkForm({ readOnly, aside, ...saving }: FormProps) {
  const { link } = saving;
  const t = useEditorText();
  const explain = useProblemText();
  const zone = editorZone.useValue();
  const form = useRef<HTMLFormElement>(null);
  const { draft, unsaved, unsent, busy, error, set, discard, submit } = useEditing(saving, zone);
  const [fromEarlier, setFromEarlier] = useState(unsaved && !busy);
  if (fromEarlier && !unsaved) setFromEarlier(false);
  // A half-typed date is in its input alone, so discarding makes the inputs anew.
  const [discards, setDiscards] = useState(0);
  const startOver = () => {
    discard();
    setDiscards(discards + 1);
  };
  const leaving = useBlocker({ shouldBlockFn: () => true, disabled: !unsent, withResolver: true });

  useEffect(() => {
    if (error) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });
  }, [error]);

  const refusedField = error instanceof ApiError && error.field && error.field in draft ? error.field : undefined;
  const editing: Editing = {
    draft,
    zone,
    set,
    errorOf: (field) => (error && field === refusedField ? explain(error) : undefined),
  };
  return (
    <div className={link ? "grid gap-5 lg:grid-cols-[minmax(0,1fr)_19rem]" : undefined}>
      <form
        ref={form}
        className="flex min-w-0 flex-col gap-5"
        onSubmit={(event) => {
          event.preventDefault();
          if (unsaved) submit();
        }}
      >
        {fromEarlier && <Notice tone="warning">{t.fromEarlier}</Notice>}
        <fieldset key={discards} disabled={readOnly} className="flex min-w-0 flex-col gap-5">
          <Basics {...editing} link={link} />
          <Card className="divide-y overflow-hidden">
            <UtmFold {...editing} />
            <PreviewFold {...editing} link={link} />
            <ScheduleFold {...editing} />
            <PasswordFold {...editing} saved={link?.has_password ?? false} />
            <RulesFold {...editing} />
            <VariantsFold {...editing} running={link?.variants ?? []} />
            <OpenAppFold {...editing} />
            <AliasesFold {...editing} />
            <RedirectFold {...editing} />
            <OwnDataFold {...editing} saved={saving.start.metadata} />
          </Card>
        </fieldset>
        {!refusedField && <ErrorNotice error={error} />}
        {(unsaved || !link) && (
          <div
            data-bottom-actions
            className={cn(
              "sticky bottom-17 z-10 flex items-center justify-end gap-2 md:bottom-4",
              link &&
                "mx-auto w-full max-w-md animate-appear rounded-2xl border border-line-strong bg-raised py-2 pr-2 pl-4 shadow-xl shadow-black/15",
            )}
          >
            {link && <span className="grow truncate text-[13px] text-muted">{t.unsaved}</span>}
            {(link || fromEarlier) && (
              <Button variant="ghost" disabled={busy} onClick={startOver}>
                {t.discard}
              </Button>
            )}
            {!readOnly && (
              <Button type="submit" variant="primary" busy={busy}>
                {link ? t.save : t.create}
              </Button>
            )}
          </div>
        )}
      </form>
      {link && (
        <div className="flex min-w-0 flex-col gap-5">
          {aside}
          {(draft.rules.length > 0 || link.variants.length > 0 || Object.keys(link.open_app).length > 0) && (
            <Tester link={link} rules={draft.rules} zone={zone} unsaved={unsaved} />
          )}
        </div>
      )}
      {leaving.status === "blocked" && (
        <FormDialog
          danger
          title={t.leaveTitle}
          description={t.leaveHint}
          action={t.leave}
          onSubmit={() => {
            discard();
            leaving.proceed();
          }}
          onClose={leaving.reset}
        />
      )}
    </div>
  );
}
