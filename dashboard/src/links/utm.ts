export const utmKeys = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"] as const;
export type UtmKey = (typeof utmKeys)[number];

// URL and URLSearchParams would respell the whole query, and a destination must keep its bytes.
function split(url: string) {
  const [, base = "", query = "", fragment = ""] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(url.trim()) ?? [];
  return { base, pairs: query ? query.split("&") : [], fragment };
}

export function readUtm(url: string, key: UtmKey) {
  return new URLSearchParams(split(url).pairs.join("&")).get(key) ?? "";
}

/** Sets UTM values in a URL, and removes those that are empty. The rest of it stays as it is. */
export function withUtm(url: string, values: Partial<Record<UtmKey, string>>) {
  const { base, fragment, ...query } = split(url);
  let { pairs } = query;
  for (const [key, value] of Object.entries(values)) {
    const isKey = (pair: string) => pair.split("=")[0] === key;
    const place = pairs.findIndex(isKey);
    pairs = pairs.filter((pair) => !isKey(pair));
    if (value) pairs.splice(place < 0 ? pairs.length : place, 0, `${key}=${encodeURIComponent(value)}`);
  }
  return base + (pairs.length > 0 ? `?${pairs.join("&")}` : "") + fragment;
}

/** A URL without its UTM values, which are long and alike on every row of a list. */
export function withoutUtm(url: string) {
  return withUtm(url, Object.fromEntries(utmKeys.map((key) => [key, ""])));
}

/** One spelling for a UTM value, since reports would show "Spring Sale" and "spring-sale" as two campaigns. */
export function tidyUtm(value: string) {
  return value.trim().toLowerCase().replace(/\s+/g, "-");
}
