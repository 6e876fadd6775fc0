import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Archive, Link2, Megaphone, Plus, SearchX, Trash2 } from "lucide-react";
import { useCallback, useEffect } from "react";
import { queryKeys } from "@/api/query-keys";
import { preference } from "@/app/preference";
import { useInstance, useSession } from "@/app/session";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, Page } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { useDebounced } from "@/ui/use-debounced";
import { lastListView } from "../back";
import type { ListView } from "../views";
import { useLinkText } from "../text";
import { fetchLinks } from "./fetch";
import { FlagHint, Guide } from "./guide";
import { Shorten } from "./shorten";
import { LinkTable } from "./table";
import { useListText } from "./text";
import { Toolbar } from "./toolbar";

const shelfIcons = { active: Link2, archived: Archive, deleted: Trash2 };

/** The id of the link that the first run's guide follows, until it is hidden. */
const guided = preference<string>("guided-link", "");

function useLinks(query: ListView) {
  return useInfiniteQuery({
    queryKey: queryKeys.linkList(query),
    queryFn: ({ signal, pageParam }) => fetchLinks(query, 50, pageParam, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
  });
}

export function LinksPage() {
  const t = useListText();
  const words = useLinkText();
  const ui = useUiText();
  const { canEdit } = useSession();
  const instance = useInstance();
  const view = useSearch({ from: "/app/links" });
  const navigate = useNavigate({ from: "/links" });
  const change = useCallback(
    (next: ListView) =>
      void navigate({ search: (old) => ({ ...old, ...next }), replace: "search" in next, resetScroll: false }),
    [navigate],
  );
  const showTag = useCallback((tag: string) => change({ tag: [tag] }), [change]);
  useEffect(() => lastListView.set(view), [view]);
  const query = { ...view, search: useDebounced(view.search) };
  const list = useLinks(query);
  const guidedId = guided.useValue();

  const shelf = view.status ?? "active";
  const filtered = Boolean(view.search || view.tag?.length || view.domain);
  const pages = list.data?.pages.map((page) => page.items) ?? [];
  const none = pages[0]?.length === 0;
  const firstRun = canEdit && none && !filtered && shelf === "active" && !list.isPlaceholderData;
  const guidedLink = filtered || shelf !== "active" ? undefined : pages[0]?.find(({ id }) => id === guidedId);

  const actions = canEdit && (
    <>
      <Button asChild icon={Megaphone}>
        <Link to="/links/campaign">
          <span className="max-sm:sr-only">{words.campaign}</span>
        </Link>
      </Button>
      <Button asChild icon={Plus}>
        <Link to="/links/new">{words.newLink}</Link>
      </Button>
    </>
  );
  const clear = (
    <Button onClick={() => change({ search: undefined, tag: undefined, domain: undefined })}>{t.clearFilters}</Button>
  );
  const empty = filtered ? (
    <Empty icon={SearchX} title={t.noMatch} action={clear}>
      {t.noMatchHint}
    </Empty>
  ) : (
    <Empty icon={shelfIcons[shelf]} title={t.empty[shelf]}>
      {t.emptyHint[shelf]}
    </Empty>
  );
  return (
    <Page title={words.links} actions={actions}>
      {instance?.forwarding_ignored && <FlagHint kind="forwarding" />}
      {canEdit && <Shorten onMade={({ id }) => firstRun && guided.set(id)} />}
      {(firstRun || guidedLink) && <Guide link={guidedLink} onHide={() => guided.set("")} />}
      <div className="flex flex-col gap-3">
        <Toolbar view={view} onChange={change} />
        {shelf === "deleted" && !none && <Notice>{t.binHint}</Notice>}
        <Card
          aria-label={words.links}
          aria-busy={list.isPlaceholderData}
          className={cn("transition-opacity delay-300", list.isPlaceholderData && "opacity-60")}
        >
          <Loaded query={list} rows={6}>
            {() =>
              none ? (
                empty
              ) : (
                <LinkTable key={shelf} pages={pages} view={query} more={list.hasNextPage} onTag={showTag} />
              )
            }
          </Loaded>
        </Card>
        {list.data && <ErrorNotice error={list.error} />}
        {list.hasNextPage && (
          <Button busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()} className="self-center">
            {ui.loadMore}
          </Button>
        )}
      </div>
    </Page>
  );
}
