import { useQueries, useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { localZone } from "@/i18n/format";
import { Button } from "@/ui/button";
import { Checkbox } from "@/ui/field";
import type { ShortLink } from "../api";
import { useLinkText } from "../text";
import type { ListView } from "../views";
import { fetchCount } from "./fetch";
import { Row } from "./row";
import { useSales } from "./sales";
import { useSelection } from "./selection";
import { useListText } from "./text";

const BulkActions = lazy(async () => ({ default: (await import("./bulk")).BulkActions }));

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
  const words = useLinkText();
  const trends = useTrends(pages);
  const sales = useSales(pages);
  // A link whose clicks changed between two pages can be on both.
  const links = [...new Map(pages.flat().map((link) => [link.id, link])).values()];
  const counted = useQuery({
    queryKey: queryKeys.linkCount(view),
    enabled: more,
    queryFn: ({ signal }) => fetchCount(view, signal),
  });
  const total = more ? counted.data : { count: links.length, exact: true };
  const { ids, selected, all, ...selection } = useSelection(links, view);
  return (
    <>
      <div className="sticky top-0 z-20 flex h-11 items-center gap-3 rounded-t-xl border-b bg-surface pr-2 pl-4 text-xs font-medium text-muted">
        {canEdit && (
          <Checkbox
            aria-label={t.selectAll}
            checked={all}
            ref={(box) => void (box && (box.indeterminate = !all && selected.length > 0))}
            onChange={selection.toggleAll}
          />
        )}
        {selected.length > 0 ? (
          <div className="flex grow items-center justify-between text-[13px] text-ink">
            {t.selected(selected.length)}
            <Suspense>
              <BulkActions links={selected} onDone={selection.clear} />
            </Suspense>
          </div>
        ) : (
          <div className="flex grow gap-2 pr-11">
            <span className="grow">{total ? words.count(total.count, total.exact) : t.linkColumn}</span>
            <span aria-hidden className="mr-3 max-xl:hidden">
              {t.createdColumn}
            </span>
            <span aria-hidden className="w-24 max-sm:hidden">
              {t.trendColumn}
            </span>
            <span aria-hidden className="w-20 text-right">
              {t.clicksColumn}
            </span>
          </div>
        )}
      </div>
      {all && more && !selection.beyond && (
        <div className="border-b bg-accent-soft/50 py-1 text-center">
          <Button
            variant="ghost"
            size="sm"
            busy={selection.fetching}
            onClick={selection.selectRest}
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
            sales={sales.get(link.id)}
            showFolder={!view.folder}
            selected={canEdit ? ids.has(link.id) : undefined}
            onSelect={selection.toggle}
            onTag={onTag}
          />
        ))}
      </ul>
    </>
  );
}
