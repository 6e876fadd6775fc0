import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Archive, FolderCog, Link2, Megaphone, Plus, SearchX, Trash2 } from "lucide-react";
import { useCallback, useEffect } from "react";
import { queryKeys } from "@/api/query-keys";
import { preference } from "@/app/preference";
import { useInstance, useSession } from "@/app/session";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, Page } from "@/ui/page";
import { Empty, Loaded, Loading } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { useDebounced } from "@/ui/use-debounced";
import { lastListView } from "../back";
import type { ListView } from "../views";
import { useLinkText } from "../text";
import { fetchLinks, fetchOtherShelf } from "./fetch";
import { FlagHint, Guide } from "./guide";
import { useKeptPlace } from "./place";
import { Shorten } from "./shorten";
import { LinkTable } from "./table";
import { useListText } from "./text";
import { Toolbar } from "./toolbar";

const shelfIcons = { active: Link2, archived: Archive, deleted: Trash2 };

/** The id of the link that the first run's guide follows, until it is hidden. */
const guided = preference<string>("guided-link", "");

const isFiltered = (view: ListView) =>
  Boolean(
    view.search ||
    view.tag?.length ||
    view.without?.length ||
    view.folder ||
    view.created_by ||
    view.domain ||
    view.broken,
  );

function useLinks(query: ListView) {
  return useInfiniteQuery({
    queryKey: queryKeys.linkList(query),
    async queryFn({ signal, pageParam }) {
      const page = await fetchLinks(query, 50, pageParam, signal);
      // An empty list means "no links yet" only if the archive and the bin are empty too.
      const bare = page.items.length === 0 && !isFiltered(query) && (query.status ?? "active") === "active";
      return { ...page, elsewhere: bare ? await fetchOtherShelf(signal) : undefined };
    },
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
  useKeptPlace(view, list);
  const guidedId = guided.useValue();

  const shelf = view.status ?? "active";
  const filtered = isFiltered(view);
  const pages = list.data?.pages.map((page) => page.items) ?? [];
  const none = pages[0]?.length === 0;
  const elsewhere = shelf === "active" ? list.data?.pages[0]?.elsewhere : undefined;
  const firstRun = canEdit && none && !elsewhere && !filtered && shelf === "active" && !list.isPlaceholderData;
  const guidedLink = filtered || shelf !== "active" ? undefined : pages[0]?.find(({ id }) => id === guidedId);

  // A link that is made while a folder is open goes into it.
  const folder = view.folder === "none" ? undefined : view.folder;

  const actions = (
    <>
      <Button asChild variant="ghost" icon={FolderCog} title={words.organiseHint} className="max-sm:px-2.5">
        <Link to="/links/organise">
          <span className="max-sm:sr-only">{words.organise}</span>
        </Link>
      </Button>
      {canEdit && (
        <>
          <Button asChild icon={Megaphone} className="max-sm:px-2.5">
            <Link to="/links/campaign" search={{ folder }}>
              <span className="max-sm:sr-only">{words.campaign}</span>
            </Link>
          </Button>
          <Button asChild icon={Plus} className="max-sm:px-2.5">
            <Link to="/links/new" search={{ folder }}>
              <span className="max-sm:sr-only">{words.newLink}</span>
            </Link>
          </Button>
        </>
      )}
    </>
  );
  const clear = (
    <Button onClick={() => void navigate({ search: { status: view.status, sort: view.sort }, resetScroll: false })}>
      {t.clearFilters}
    </Button>
  );
  const empty = filtered ? (
    <Empty icon={SearchX} title={t.noMatch} action={clear}>
      {t.noMatchHint}
    </Empty>
  ) : elsewhere ? (
    <Empty
      icon={shelfIcons[elsewhere]}
      title={t.noneActive}
      action={<Button onClick={() => change({ status: elsewhere })}>{t.showShelf[elsewhere]}</Button>}
    />
  ) : (
    <Empty icon={shelfIcons[shelf]} title={t.empty[shelf]}>
      {t.emptyHint[shelf]}
    </Empty>
  );
  return (
    <Page title={words.links} actions={actions}>
      {instance?.forwarding_ignored && <FlagHint kind="forwarding" />}
      {canEdit && <Shorten folder={folder} onMade={({ id }) => firstRun && guided.set(id)} />}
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
                // The last view's emptiness says nothing about the one that is loading.
                list.isPlaceholderData ? (
                  <Loading rows={6} />
                ) : (
                  empty
                )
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
