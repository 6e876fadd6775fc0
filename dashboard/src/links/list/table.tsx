import { useQueries } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import { api, body } from "@/api/client";
import { useSession } from "@/app/session";
import { localZone } from "@/i18n/format";
import { toggled } from "@/ui/combobox";
import { Checkbox } from "@/ui/field";
import type { ShortLink } from "../api";
import { BulkActions } from "./bulk";
import { Row } from "./row";
import { useListText } from "./text";

/** The daily clicks of each link, by id, asked for a page at a time. */
function useTrends(pages: ShortLink[][]) {
  const results = useQueries({
    queries: pages
      .filter((page) => page.length > 0)
      .map((page) => {
        const link = page.map(({ id }) => id);
        return {
          // Only new clicks change a line, so an edit does not ask for it again.
          queryKey: ["trends", page.map(({ id, clicks }) => [id, clicks])],
          staleTime: 60_000,
          queryFn: ({ signal }: { signal: AbortSignal }) =>
            body(api.GET("/api/v1/stats/sparklines", { signal, params: { query: { link, tz: localZone } } })),
        };
      }),
  });
  return new Map(results.flatMap(({ data }) => data?.items.map(({ link, clicks }) => [link, clicks] as const) ?? []));
}

export function LinkTable({ pages, onTag }: { pages: ShortLink[][]; onTag: (tag: string) => void }) {
  const t = useListText();
  const { canEdit } = useSession();
  const trends = useTrends(pages);
  const [ticked, setTicked] = useState<string[]>([]);
  const onSelect = useCallback((id: string) => setTicked((ids) => toggled(ids, id)), []);
  // A link whose clicks changed between two pages can be on both.
  const links = [...new Map(pages.flat().map((link) => [link.id, link])).values()];
  const ids = new Set(ticked);
  // Only what is on the screen can be acted on.
  const selected = links.filter(({ id }) => ids.has(id));
  const all = selected.length === links.length;
  return (
    <>
      <div className="sticky top-0 z-20 flex h-11 items-center gap-3 rounded-t-xl border-b bg-surface pr-2 pl-4 text-xs font-medium text-muted">
        {canEdit && (
          <Checkbox
            aria-label={t.selectAll}
            checked={all}
            ref={(box) => void (box && (box.indeterminate = !all && selected.length > 0))}
            onChange={() => setTicked(all ? [] : links.map(({ id }) => id))}
          />
        )}
        {selected.length > 0 ? (
          <div className="flex grow items-center justify-between text-[13px] text-ink">
            {t.selected(selected.length)}
            <BulkActions links={selected} onDone={() => setTicked([])} />
          </div>
        ) : (
          <div aria-hidden className="flex grow gap-2 pr-11">
            <span className="grow">{t.linkColumn}</span>
            <span className="mr-3 max-xl:hidden">{t.createdColumn}</span>
            <span className="w-24 max-sm:hidden">{t.trendColumn}</span>
            <span className="w-20 text-right">{t.clicksColumn}</span>
          </div>
        )}
      </div>
      <ul className="divide-y overflow-hidden rounded-b-xl">
        {links.map((link) => (
          <Row
            key={link.id}
            link={link}
            trend={trends.get(link.id)}
            selected={canEdit ? ids.has(link.id) : undefined}
            onSelect={onSelect}
            onTag={onTag}
          />
        ))}
      </ul>
    </>
  );
}
