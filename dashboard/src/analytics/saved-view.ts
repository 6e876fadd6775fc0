import type { Schemas } from "@/api/client";
import { filterParams, parseFilters, versusParam } from "./filters";
import { parseView, type View } from "./view";

type Definition = Omit<Schemas["ViewRequest"], "name">;

/** What is kept of a view when it is saved: all but its open tabs and table. */
export function definitionOf(view: View): Definition {
  const segments = view.compare === "segment" && view.versus.length > 0;
  const compare = view.compare === "none" || view.compare === "segment" ? undefined : view.compare;
  const against = compare === "range" ? view.against : undefined;
  return {
    ...(typeof view.range === "string" ? { range: view.range } : view.range),
    tz: view.tz,
    traffic: view.traffic,
    filters: filterParams(view.filters),
    compare,
    compare_from: against?.from,
    compare_to: against?.to,
    versus: segments ? filterParams(view.versus) : undefined,
    metric: view.metric === "bots" ? "clicks" : view.metric,
    rank: view.byChange && (segments || compare) ? "change" : undefined,
    currency: view.currency,
    interval: view.interval,
  };
}

/** The view that a saved one opens. Its fields are named as the page's address names them. */
export function viewOf({ filters, versus, ...settings }: Definition): View {
  const lists = (values: Definition["filters"]) => (values ?? {}) as Record<string, string[]>;
  return parseView({ ...settings, ...lists(filters), versus: versusParam(parseFilters(lists(versus))) });
}

export const isSameView = (a: View, b: View) => JSON.stringify(definitionOf(a)) === JSON.stringify(definitionOf(b));
