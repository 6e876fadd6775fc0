import { useRouter, useRouterState } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import type { ListView } from "../views";

/** Where the user was in the list when they last left it. */
let left: { view: string; pages: number; top: number } | undefined;

interface List {
  data?: { pages: unknown[] };
  hasNextPage: boolean;
  isFetching: boolean;
  isError: boolean;
  fetchNextPage: () => unknown;
}

const nameOf = (view: ListView) => JSON.stringify(view, Object.keys(view).sort());

/** On coming back to the same view, shows as many rows as before and scrolls to the same place. */
export function useKeptPlace(listView: ListView, { data, hasNextPage, isFetching, isError, fetchNextPage }: List) {
  const router = useRouter();
  const view = nameOf(listView);
  const pages = data?.pages.length ?? 0;
  const [wanted] = useState(left);
  // The router scrolls a page to its top on arrival, so the way back to the place has to come after that.
  const arrived = useRouterState({ select: ({ resolvedLocation }) => resolvedLocation?.pathname === "/links" });

  useEffect(
    () =>
      router.subscribe("onBeforeNavigate", ({ pathChanged, toLocation }) => {
        left = pathChanged && toLocation.pathname !== "/links" ? { view, pages, top: scrollY } : undefined;
      }),
    [router, view, pages],
  );

  useEffect(() => {
    if (!arrived || pages === 0 || left !== wanted || wanted?.view !== view) return;
    if (pages < wanted.pages && hasNextPage && !isError) {
      if (!isFetching) fetchNextPage();
      return;
    }
    left = undefined;
    scrollTo({ top: wanted.top });
  }, [arrived, wanted, view, pages, hasNextPage, isFetching, isError, fetchNextPage]);
}
