import { useMutation, useQueries } from "@tanstack/react-query";
import { useCallback, useState, type SetStateAction } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { localZone } from "@/i18n/format";
import { Button } from "@/ui/button";
import { toggled } from "@/ui/combobox";
import { Checkbox } from "@/ui/field";
import { toast } from "@/ui/toast";
import type { ShortLink } from "../api";
import type { ListView } from "../views";
import { BulkActions } from "./bulk";
import { fetchAllLinks } from "./fetch";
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
          queryKey: queryKeys.trends(page.map(({ id, clicks }) => [id, clicks])),
          staleTime: 60_000,
          queryFn: ({ signal }: { signal: AbortSignal }) =>
            body(api.GET("/api/v1/stats/sparklines", { signal, params: { query: { link, tz: localZone } } })),
        };
      }),
  });
  return new Map(results.flatMap(({ data }) => data?.items.map(({ link, clicks }) => [link, clicks] as const) ?? []));
}

interface LinkTableProps {
  pages: ShortLink[][];
  view: ListView;
  /** Whether the view has links beyond these pages. */
  more: boolean;
  onTag: (tag: string) => void;
}

export function LinkTable({ pages, view, more, onTag }: LinkTableProps) {
  const t = useListText();
  const { canEdit } = useSession();
  const trends = useTrends(pages);
  const [ticked, setTicked] = useState<string[]>([]);
  const { reset, ...whole } = useMutation({
    mutationFn: async (screen: string) => ({ screen, ...(await fetchAllLinks(view)) }),
    onSuccess: ({ links, cut }) => cut && toast(new Error(t.selectedNewest(links.length))),
  });
  const tick = useCallback(
    (next: SetStateAction<string[]>) => {
      reset();
      setTicked(next);
    },
    [reset],
  );
  const onSelect = useCallback((id: string) => tick((ids) => toggled(ids, id)), [tick]);
  // A link whose clicks changed between two pages can be on both.
  const links = [...new Map(pages.flat().map((link) => [link.id, link])).values()];
  // Links beyond the screen stay selected only until it changes: one just restored must not be purged with the rest.
  const screen = JSON.stringify([view, links.map(({ id }) => id)]);
  const everything = whole.data?.screen === screen ? whole.data.links : undefined;
  const ids = new Set(everything?.map(({ id }) => id) ?? ticked);
  const selected = everything ?? links.filter(({ id }) => ids.has(id));
  const all = links.every(({ id }) => ids.has(id));
  return (
    <>
      <div className="sticky top-0 z-20 flex h-11 items-center gap-3 rounded-t-xl border-b bg-surface pr-2 pl-4 text-xs font-medium text-muted">
        {canEdit && (
          <Checkbox
            aria-label={t.selectAll}
            checked={all}
            ref={(box) => void (box && (box.indeterminate = !all && selected.length > 0))}
            onChange={() => tick(all ? [] : links.map(({ id }) => id))}
          />
        )}
        {selected.length > 0 ? (
          <div className="flex grow items-center justify-between text-[13px] text-ink">
            {t.selected(selected.length)}
            <BulkActions links={selected} onDone={() => tick([])} />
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
      {all && more && !everything && (
        <div className="border-b bg-accent-soft/50 py-1 text-center">
          <Button
            variant="ghost"
            size="sm"
            busy={whole.isPending}
            onClick={() => whole.mutate(screen)}
            className="text-accent"
          >
            {t.selectRest}
          </Button>
        </div>
      )}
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
