import { MutationCache, notifyManager, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { tabPreference } from "@/app/preference";
import { stringifySearch } from "@/app/search";
import { toast } from "@/ui/toast";
import { ApiError, problemOf } from "./problem";
import { queryKeys } from "./query-keys";
import type { components, paths } from "./schema";

/** The API's types by name: Schemas["Link"]. */
export type Schemas = components["schemas"];

/** The id of the workspace that requests are made in. */
export const currentWorkspace = tabPreference("workspace");

// The address decides, so a shared report's token can never be sent from another page.
function reportToken() {
  const token = /^\/report\/([^/]+)/.exec(location.pathname)?.[1];
  return token && (sessionStorage.getItem(`hoptrail.report.${token}`) ?? token);
}

/** Keeps, for this tab, what stands in for the token of a report once its password was given. */
export function keepReportPass(token: string, pass: string) {
  sessionStorage.setItem(`hoptrail.report.${token}`, pass);
}

/** The headers that say which workspace or shared report a request is for. */
function scopeHeaders(): Record<string, string> {
  const token = reportToken();
  if (token) return { "X-Report-Token": token };
  return currentWorkspace.get() ? { "X-Workspace": currentWorkspace.get() } : {};
}

/** The address of a download or an image, which can carry no header: apiUrl("/api/v1/exports/links", {format}). */
export function apiUrl(path: string, query: Record<string, unknown> = {}) {
  const token = reportToken();
  const scope = token ? { report_token: token } : { workspace: currentWorkspace.get() || undefined };
  return path + stringifySearch({ ...query, ...scope });
}

/** fetch in the current scope. It throws an ApiError unless the answer is a success. */
export async function apiFetch(request: Request) {
  for (const [name, value] of Object.entries(scopeHeaders())) {
    if (!request.headers.has(name)) request.headers.set(name, value);
  }
  const response = await fetch(request).catch((cause: unknown) => {
    throw request.signal.aborted ? cause : new ApiError(0, "offline", "The server cannot be reached. Try again.");
  });
  if (response.ok) return response;
  // The shell then asks who is signed in and in which role, and goes to the sign-in page if nobody is.
  if ([401, 403].includes(response.status) && !request.url.endsWith("/me")) {
    void queries.invalidateQueries({ queryKey: queryKeys.me });
  }
  throw await problemOf(response);
}

/** The typed client. A call throws an ApiError on failure. */
export const api = createClient<paths>({ fetch: apiFetch });

/** The body of a call's answer: queryFn: ({ signal }) => body(api.GET("/api/v1/tags", { signal })). */
export async function body<T>(call: Promise<{ data?: T }>) {
  return (await call).data as T;
}

declare module "@tanstack/react-query" {
  interface Register {
    /** inline says that the page shows the error itself. Any other failed mutation gets a toast. */
    mutationMeta: { inline?: boolean };
  }
}

// By default the library tells React of a mutation's start through a timer, and a second click can arrive before that.
// A microtask makes the button busy first.
notifyManager.setScheduler(queueMicrotask);

/** The cache of answers. It is emptied when the workspace changes, so keys need not name the workspace. */
export const queries = new QueryClient({
  defaultOptions: {
    // The server may be on this machine, and reachable with no network.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && error instanceof ApiError && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error, _input, _result, mutation) => {
      if (!mutation.meta?.inline) toast(error);
    },
  }),
});
