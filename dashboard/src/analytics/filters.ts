import type { Dimension } from "@/api/names";
import { allValues, type Search } from "@/app/search";

export type { Dimension };

// A record and not a list, so that leaving a dimension out does not compile.
const menu: Record<Dimension, true> = {
  link: true,
  tag: true,
  folder: true,
  source: true,
  channel: true,
  referrer: true,
  country: true,
  region: true,
  city: true,
  device: true,
  browser: true,
  os: true,
  app: true,
  utm_source: true,
  utm_medium: true,
  utm_campaign: true,
  utm_term: true,
  utm_content: true,
  trigger: true,
  destination: true,
  domain: true,
  event: true,
  variant: true,
  rule: true,
  language: true,
  network: true,
  bot: true,
  bot_reason: true,
};

/** The dimensions, in the order in which the filter menu offers them. */
export const dimensions = Object.keys(menu) as Dimension[];

/** Keeps the clicks with any of the values, or with none of them. */
export interface Filter {
  dimension: Dimension;
  exclude: boolean;
  values: string[];
}

export type FilterKey = Omit<Filter, "values">;

export const isAboutBots = (dimension: Dimension) => dimension === "bot" || dimension === "bot_reason";

/** A filter's name in the page's address and in the API. */
export const paramOf = ({ dimension, exclude }: FilterKey) => (exclude ? `${dimension}.not` : dimension);

export function parseFilters(search: Search): Filter[] {
  return dimensions
    .flatMap((dimension) => [false, true].map((exclude) => ({ dimension, exclude })))
    .map((key) => ({ ...key, values: [...new Set(allValues(search[paramOf(key)]))] }))
    .filter((filter) => filter.values.length > 0);
}

export function filterParams(filters: Filter[]): Record<string, string[]> {
  return Object.fromEntries(filters.map((filter) => [paramOf(filter), filter.values]));
}

/** The second segment's filters as the API takes them: "channel=email". */
export function versusParam(filters: Filter[]) {
  return filters.flatMap((filter) => filter.values.map((value) => `${paramOf(filter)}=${value}`));
}

export function parseVersus(pairs: string[]) {
  const search: Record<string, string[]> = Object.create(null) as Record<string, string[]>;
  for (const pair of pairs.filter((each) => each.includes("="))) {
    const at = pair.indexOf("=");
    (search[pair.slice(0, at)] ??= []).push(pair.slice(at + 1));
  }
  return parseFilters(search);
}

export function valuesOf(filters: Filter[], dimension: Dimension, exclude = false) {
  return filters.find((filter) => filter.dimension === dimension && filter.exclude === exclude)?.values ?? [];
}

/** Gives a filter its values. They leave the opposite filter, since nothing is both kept and left out. */
export function withValues(filters: Filter[], key: FilterKey, values: string[]) {
  const opposite = { ...key, exclude: !key.exclude };
  return parseFilters({
    ...filterParams(filters),
    [paramOf(opposite)]: valuesOf(filters, key.dimension, opposite.exclude).filter((value) => !values.includes(value)),
    [paramOf(key)]: values,
  });
}

export function without(filters: Filter[], ...dropped: Dimension[]) {
  return filters.filter((filter) => !dropped.includes(filter.dimension));
}

/** The value of a dimension, if the filters keep exactly one. */
export function soleValue(filters: Filter[], dimension: Dimension) {
  const values = valuesOf(filters, dimension);
  return values.length === 1 ? values[0] : undefined;
}
