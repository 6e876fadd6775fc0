import { useMutation } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import { toggled } from "@/ui/combobox";
import { toast } from "@/ui/toast";
import type { ShortLink } from "../api";
import type { ListView } from "../views";
import { fetchAllLinks } from "./fetch";
import { useListText } from "./text";

/** All the links of a list, with the view and the rows that were on the screen when they were fetched. */
interface Whole {
  view: string;
  shown: string[];
  links: ShortLink[];
}

const idsOf = (links: ShortLink[]) => links.map(({ id }) => id);

/** Which links of a list are ticked, on the screen or beyond it. */
export function useSelection(shown: ShortLink[], view: ListView) {
  const t = useListText();
  const [ticked, setTicked] = useState<string[]>([]);
  const [whole, setWhole] = useState<Whole>();
  const screen = { view: JSON.stringify(view), shown: idsOf(shown) };
  const rest = useMutation({
    mutationFn: async (asked: typeof screen) => ({ asked, ...(await fetchAllLinks(view)) }),
    onSuccess({ asked, links, cut }) {
      setWhole({ ...asked, links });
      setTicked(idsOf(links));
      if (cut) toast(new Error(t.selectedNewest(links.length)));
    },
  });

  // Links beyond the screen stay selected only until a row leaves it: one just restored must not be purged with the
  // rest. Showing more rows changes nothing.
  const onScreen = new Set(screen.shown);
  if (whole && (whole.view !== screen.view || !whole.shown.every((id) => onScreen.has(id)))) setWhole(undefined);
  else if (whole && whole.shown.length < shown.length) setWhole({ ...whole, ...screen });

  const pool = [...shown, ...(whole?.links.filter(({ id }) => !onScreen.has(id)) ?? [])];
  const ids = new Set(ticked);
  const selected = pool.filter(({ id }) => ids.has(id));
  const all = selected.length === pool.length;
  const clear = () => {
    setWhole(undefined);
    setTicked([]);
  };
  return {
    ids,
    selected,
    all,
    /** Whether the selection reaches beyond the screen. */
    beyond: whole !== undefined,
    fetching: rest.isPending,
    clear,
    toggle: useCallback((id: string) => setTicked((old) => toggled(old, id)), []),
    toggleAll: () => (all ? clear() : setTicked(idsOf(pool))),
    selectRest: () => rest.mutate(screen),
  };
}
