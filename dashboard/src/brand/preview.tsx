import { useMutation } from "@tanstack/react-query";
import { MessageSquareText, WandSparkles } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, body } from "@/api/client";
import type { ShortLink } from "@/links/api";
import type { Editing } from "@/links/editor/draft";
import { Fold } from "@/links/editor/fold";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { imageUrl } from "./api";
import { ImageInput } from "./inputs";
import { useBrandText } from "./text";

const parts = ["title", "description", "image"] as const;

/** The editor's settings for the card that chats show, beside the card itself. */
export function PreviewFold({ link, ...editing }: Editing & { link?: ShortLink }) {
  const t = useBrandText();
  const { draft, errorOf } = editing;
  const { title = "", description = "", image = "" } = draft.preview;
  // An upload or a fetch takes a while, and must keep what was typed meanwhile.
  const latest = useRef(editing);
  useEffect(() => {
    latest.current = editing;
  });
  const change = (part: typeof draft.preview) =>
    latest.current.set({ preview: { ...latest.current.draft.preview, ...part } });
  const fill = useMutation({
    meta: { inline: true },
    async mutationFn() {
      const url = draft.url.includes("://") ? draft.url : `https://${draft.url.trim()}`;
      const found = await body(api.POST("/api/v1/previews", { body: { url, link_id: link?.id } }));
      const { draft: now, set } = latest.current;
      const filled = parts.filter((part) => !now.preview[part] && found.preview[part]);
      const name = !now.title && found.preview.title;
      const preview = { ...now.preview, ...Object.fromEntries(filled.map((part) => [part, found.preview[part]])) };
      set({ preview, ...(name ? { title: name } : {}) });
      if (found.image_problem && !preview.image) return t.noImage(found.image_problem);
      return filled.length > 0 || name ? "" : t.nothingNew;
    },
  });
  const limited = Boolean(Number(draft.max_clicks) || link?.max_clicks);
  const locked = draft.password === undefined ? link?.has_password : draft.password !== null;
  const host = draft.domain ?? link?.domain;
  const shown = title || description || image;
  return (
    <Fold
      icon={MessageSquareText}
      title={t.preview}
      summary={title || description || (image && t.image)}
      otherwise={locked || limited ? undefined : t.destinations}
      refused={Boolean(errorOf("preview"))}
    >
      <p className="text-[13px] text-muted">
        {t.previewHint} {locked && t.guarded} {limited && t.limited}
      </p>
      <Button
        size="sm"
        icon={WandSparkles}
        disabled={limited || draft.url.trim() === ""}
        busy={fill.isPending}
        onClick={() => fill.mutate()}
        className="self-start"
      >
        {t.fill}
      </Button>
      <ErrorNotice error={fill.error} />
      {fill.data && <Notice tone="warning">{fill.data}</Notice>}
      <div className="grid items-start gap-4 sm:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <Field label={t.title} error={errorOf("preview")}>
            <Input maxLength={200} value={title} onChange={(event) => change({ title: event.target.value })} />
          </Field>
          <Field label={t.description}>
            <Input
              maxLength={500}
              value={description}
              onChange={(event) => change({ description: event.target.value })}
            />
          </Field>
          <ImageInput
            label={t.image}
            use="preview"
            hint={t.imageHint}
            value={image}
            onChange={(image) => change({ image })}
          />
        </div>
        {shown && (
          <figure aria-label={t.card} className="min-w-0 overflow-hidden rounded-xl border bg-subtle">
            {imageUrl(image) ? (
              <img src={imageUrl(image)} alt="" className="aspect-[1200/630] w-full object-cover" />
            ) : (
              image && (
                <p className="grid aspect-[1200/630] place-items-center border-b text-muted">{t.imageElsewhere}</p>
              )
            )}
            <div className="flex flex-col gap-0.5 p-3 wrap-anywhere">
              <p className="text-xs text-muted">{host}</p>
              <p className="line-clamp-2 font-semibold">{title}</p>
              <p className="line-clamp-2 text-[13px] text-muted">{description}</p>
            </div>
          </figure>
        )}
      </div>
    </Fold>
  );
}
