import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { type ShortLink } from "../api";
import { DomainSelect } from "../domain-select";
import { FolderField } from "../folders";
import { TagsInput } from "../tags";
import { useLinkText } from "../text";
import { BrokenNotice } from "../broken";
import { LinkWarnings } from "../warnings";
import { useAppText } from "./app-text";
import type { Editing } from "./draft";
import { UrlInput } from "./inputs";
import { useEditorText } from "./text";

export function Basics({ draft, set, errorOf, link }: Editing & { link?: ShortLink }) {
  const t = useEditorText();
  const words = useLinkText();
  const appText = useAppText();
  const moved = link && (draft.slug.trim() !== link.slug || draft.domain !== link.domain);
  return (
    <Card className="flex flex-col gap-4 p-4 sm:p-5">
      <Field label={t.url} error={errorOf("url")} hint={draft.variants.length > 0 && t.urlUnused}>
        <UrlInput required autoFocus={!link} value={draft.url} onChange={(url) => set({ url })} />
      </Field>
      <LinkWarnings link={link} />
      {link && <BrokenNotice link={link} />}
      <div className="grid gap-4 sm:grid-cols-[2fr_3fr]">
        <Field label={words.domain} error={errorOf("domain")}>
          <DomainSelect value={draft.domain} onChange={(domain) => set({ domain })} />
        </Field>
        <Field label={t.slug} error={errorOf("slug")}>
          <Input
            required={Boolean(link)}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            placeholder={link ? undefined : t.slugPlaceholder}
            value={draft.slug}
            onChange={(event) => set({ slug: event.target.value })}
          />
        </Field>
      </div>
      {moved &&
        (draft.domain === link.domain ? (
          <Notice>{appText.slugKept(link.slug)}</Notice>
        ) : (
          <Notice tone="warning">{t.slugChanged}</Notice>
        ))}
      {!moved && link?.similar_slug && <Notice tone="warning">{t.similarSlug(link.similar_slug)}</Notice>}
      <Field label={t.title} error={errorOf("title")}>
        <Input
          placeholder={t.titlePlaceholder}
          value={draft.title}
          onChange={(event) => set({ title: event.target.value })}
        />
      </Field>
      <Field label={words.tags} error={errorOf("tags")}>
        <TagsInput value={draft.tags} onChange={(tags) => set({ tags })} />
      </Field>
      <FolderField value={draft.folder_id} error={errorOf("folder_id")} onChange={(folder_id) => set({ folder_id })} />
    </Card>
  );
}
