import { QueryClient, QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { queryKeys } from "@/api/query-keys";
import { costed, viewPace } from "./pace";

test("a view is renewed as seldom as the answers on screen are dear", async () => {
  const client = new QueryClient();
  const show = async (route: string, milliseconds: number) => {
    const response = new Response(null, { headers: { "Server-Timing": `query;dur=${milliseconds}` } });
    const observer = new QueryObserver(client, {
      queryKey: queryKeys.stats(route, {}),
      queryFn: (context) => costed(context, Promise.resolve({ data: { clicks: 1 }, response })),
    });
    const hide = observer.subscribe(() => {});
    await observer.refetch();
    return hide;
  };

  await show("summary", 250.5);
  expect(viewPace(client)).toBe(4000);
  await show("timeseries", 250);
  expect(viewPace(client)).toBe(15_000);
  const hide = await show("breakdown", 59_000);
  expect(viewPace(client)).toBe(300_000);
  hide();
  expect(viewPace(client)).toBe(15_000);
});
