import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Link2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "@/api/client";
import { Button } from "@/ui/button";
import { copyText } from "@/ui/copy";
import { ErrorNotice } from "@/ui/notice";
import { readable, refreshLinks, useNewDomain, type ShortLink } from "../api";
import { DomainSelect } from "../domain-select";
import { NextSteps } from "../made";
import { useLinkText } from "../text";
import { LinkWarnings } from "../warnings";
import { useListText } from "./text";

const wholeUrl = /^https?:\/\/\S+$/i;

/** Shortens a URL and copies the result. A paste is enough, in the box or anywhere else on the page. */
export function Shorten({ folder, onMade }: { folder?: string; onMade: (link: ShortLink) => void }) {
  const t = useListText();
  const words = useLinkText();
  const [url, setUrl] = useState("");
  const { domains, domain, setDomain } = useNewDomain();
  const {
    mutate,
    data: made,
    ...status
  } = useMutation({
    meta: { inline: true },
    async mutationFn(long: string) {
      // The default domain is left unnamed, so that the request stays the same if the base URL changes.
      const fields = {
        url: long,
        domain: domain === domains[0] ? undefined : domain,
        folder_id: folder,
        inherit_utm: true,
      };
      const { data, response } = await api.POST("/api/v1/links", { body: fields });
      const link = data as ShortLink;
      return { link, fresh: response.status === 201, copied: await copyText(link.short_url) };
    },
    onSuccess({ link }, sent) {
      // The next URL may have been typed meanwhile.
      setUrl((typed) => (typed === sent ? "" : typed));
      onMade(link);
      void refreshLinks();
    },
  });

  useEffect(() => {
    const shortenPasted = (event: ClipboardEvent) => {
      const text = event.clipboardData?.getData("text").trim() ?? "";
      const elsewhere = (event.target as Element).closest("input:not([name=url]), textarea, [role=dialog]");
      if (url !== "" || elsewhere || !wholeUrl.test(text)) return;
      event.preventDefault();
      setUrl(text);
      mutate(text);
    };
    document.addEventListener("paste", shortenPasted);
    return () => document.removeEventListener("paste", shortenPasted);
  }, [url, mutate]);

  return (
    <div className="flex flex-col gap-2">
      <form
        className="flex flex-wrap items-center justify-end gap-2 rounded-xl border border-line-strong/70 bg-surface p-1.5 shadow-xs transition-[border-color,box-shadow] has-[input:focus]:border-accent has-[input:focus]:ring-3 has-[input:focus]:ring-accent/15"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(url);
        }}
      >
        <label className="flex h-9 min-w-0 grow basis-44 items-center gap-2.5 pl-2.5">
          <Link2 className="text-muted" />
          <input
            name="url"
            required
            inputMode="url"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            aria-label={t.paste}
            placeholder={t.paste}
            value={url}
            onChange={(event) => setUrl(event.target.value)}
            className="h-full w-0 grow bg-transparent text-base outline-none placeholder:text-muted sm:text-sm"
          />
        </label>
        {domains.length > 1 && (
          <DomainSelect
            aria-label={words.domain}
            value={domain}
            onChange={setDomain}
            className="max-sm:order-last max-sm:w-full sm:max-w-52"
          />
        )}
        <Button type="submit" variant="primary" busy={status.isPending}>
          {t.shorten}
        </Button>
      </form>
      <ErrorNotice error={status.error} />
      <div role="status" className="empty:absolute">
        {made && (
          <div className="flex animate-appear flex-wrap items-center gap-x-3 gap-y-2 rounded-xl bg-accent-soft py-2.5 pr-2.5 pl-4">
            <CircleCheck className="text-accent" />
            <p className="flex min-w-0 grow basis-48 flex-wrap items-baseline gap-x-3">
              <span className="truncate font-semibold">{readable(made.link.short_url)}</span>
              <span className="text-[13px] text-accent">{(made.fresh ? words.made : words.reused)(made.copied)}</span>
            </p>
            <NextSteps link={made.link} />
          </div>
        )}
        <LinkWarnings link={made?.link} className="mt-2" />
      </div>
    </div>
  );
}
