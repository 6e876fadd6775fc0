import type { Query, QueryClient, QueryFunctionContext } from "@tanstack/react-query";
import { queryKeys } from "@/api/query-keys";

/** The milliseconds that the server last took over each query. */
const costs = new WeakMap<object, number>();

/** A page that is left open keeps the server busy for at most about a tenth of the time. */
const restPerWork = 10;

/** A query's timer starts again whenever its pause changes, so there are only a few. */
const pauses = [4000, 15_000, 60_000, 300_000];

/** Milliseconds between renewals of something that costs the server so many. */
export function pauseAfter(cost: number) {
  return pauses.find((pause) => pause >= cost * restPerWork) ?? pauses.at(-1)!;
}

/** The body of an answer from the statistics. It notes what the answer cost. */
export async function costed<T>(
  { client, queryKey }: QueryFunctionContext,
  call: Promise<{ data?: T; response: Response }>,
) {
  const { data, response } = await call;
  const query = client.getQueryCache().find({ queryKey });
  const cost = /query;dur=([\d.]+)/.exec(response.headers.get("Server-Timing") ?? "")?.[1];
  if (query) costs.set(query, Number(cost ?? 0));
  return data as T;
}

/** The pause for one query that is renewed by itself. */
export function ownPace(query: Pick<Query, "queryHash">) {
  return pauseAfter(costs.get(query) ?? 0);
}

/** The pause for all the numbers on the page, which are renewed together so that they add up. */
export function viewPace(client: QueryClient) {
  const shown = client.getQueryCache().findAll({ queryKey: queryKeys.allStats, type: "active" });
  return pauseAfter(shown.reduce((sum, query) => sum + (costs.get(query) ?? 0), 0));
}
