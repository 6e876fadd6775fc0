/** A page's query string. Values stay text, and a repeated key is a list, as in the API. */
export type Search = Record<string, string | string[] | undefined>;

export function parseSearch(query: string): Search {
  const params = new URLSearchParams(query);
  return Object.fromEntries(
    [...params.keys()].map((key) => {
      const values = params.getAll(key);
      return [key, values.length === 1 ? values[0] : values];
    }),
  );
}

export function stringifySearch(search: Record<string, unknown>) {
  const params = new URLSearchParams();
  for (const [key, value] of Object.entries(search)) {
    for (const each of [value].flat() as (string | number | boolean | null | undefined)[]) {
      if (each != null) params.append(key, String(each));
    }
  }
  return params.size > 0 ? `?${params.toString()}` : "";
}

/** The first value of a key, for validateSearch. */
export function oneValue(value: unknown) {
  const [first] = allValues(value);
  return first;
}

/** Every value of a key, for validateSearch. */
export function allValues(value: unknown) {
  return [value].flat().filter((each) => typeof each === "string");
}
