import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ChevronRight, RotateCw, Send } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Dialog } from "@/ui/dialog";
import { Select } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useWebhookText } from "./text";
import { nameOf, useQueueing, useTest, type Webhook } from "./webhook";

type Delivery = Schemas["Delivery"];
type State = Delivery["state"];

const tones: Record<State, Tone> = { pending: "neutral", delivered: "success", failed: "danger", dropped: "warning" };

/** A batch of clicks can be a megabyte. */
const shownCharacters = 6000;

export function Log({ webhook, onClose }: { webhook: Webhook; onClose: () => void }) {
  const t = useWebhookText();
  const ui = useUiText();
  const format = useFormat();
  const [state, setState] = useState<State>();
  const path = { id: webhook.id };
  const log = useInfiniteQuery({
    queryKey: queryKeys.deliveries(webhook.id, state),
    initialPageParam: "",
    queryFn: ({ signal, pageParam }) =>
      body(
        api.GET("/api/v1/webhooks/{id}/deliveries", {
          signal,
          params: { path, query: { state, limit: 20, cursor: pageParam || undefined } },
        }),
      ),
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: 1500,
  });
  const test = useTest(webhook);
  const retry = useQueueing(() => api.POST("/api/v1/webhooks/{id}/retry", { params: { path } }));
  return (
    <Dialog
      size="md"
      title={t.logOf(nameOf(webhook))}
      description={t.logHint(format.number(webhook.backlog_limit))}
      onClose={onClose}
    >
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label={t.filter}
          className="mr-auto w-32"
          value={state ?? ""}
          onChange={(e) => setState((e.target.value || undefined) as State | undefined)}
        >
          <option value="">{t.all}</option>
          {Object.entries(t.states).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        {webhook.enabled && (webhook.failed > 0 || webhook.failing_since) && (
          <Button
            icon={RotateCw}
            busy={retry.isPending}
            onClick={() => retry.mutate(undefined, { onSuccess: () => toast(t.queued) })}
          >
            {t.allAgain}
          </Button>
        )}
        <Button icon={Send} disabled={!webhook.enabled} busy={test.isPending} onClick={() => test.mutate()}>
          {t.test}
        </Button>
      </div>
      <Loaded query={log} rows={2}>
        {(deliveries) =>
          deliveries.length === 0 ? (
            <p className="py-6 text-center text-muted">{t.emptyLog}</p>
          ) : (
            <ul className="divide-y rounded-lg border">
              {deliveries.map((delivery) => (
                <Entry key={delivery.id} webhook={webhook} delivery={delivery} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {log.hasNextPage && (
        <Button busy={log.isFetchingNextPage} onClick={() => void log.fetchNextPage()}>
          {ui.loadMore}
        </Button>
      )}
    </Dialog>
  );
}

interface EntryProps {
  webhook: Webhook;
  delivery: Delivery;
}

function Entry({ webhook, delivery }: EntryProps) {
  const t = useWebhookText();
  const format = useFormat();
  const [open, setOpen] = useState(false);
  const names: Record<string, string> = {
    ...t.events,
    test: t.testEvent,
    click: t.clicks(format.number(delivery.events)),
  };
  return (
    <li className="text-[13px]">
      <button
        type="button"
        aria-expanded={open}
        className="flex w-full items-center gap-2 px-3 py-2.5 text-left"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={cn("text-muted", open && "rotate-90")} />
        <span className="min-w-0 grow">
          <span className="block font-medium">{names[delivery.type] ?? delivery.type}</span>
          <span className="block text-muted">
            {format.dateTime(delivery.timestamp)}
            {delivery.next_try_at && ` · ${t.nextTry(format.dateTime(delivery.next_try_at))}`}
          </span>
        </span>
        <Badge tone={tones[delivery.state]}>{t.states[delivery.state]}</Badge>
      </button>
      {open && <Tries webhook={webhook} delivery={delivery} />}
    </li>
  );
}

function Tries({ webhook, delivery }: EntryProps) {
  const t = useWebhookText();
  const format = useFormat();
  const params = { path: { id: webhook.id, delivery: delivery.id } };
  const content = useQuery({
    queryKey: queryKeys.deliveryEvent(delivery.message_id),
    queryFn: () => body(api.GET("/api/v1/webhooks/{id}/deliveries/{delivery}", { params })),
    select: ({ event }) => JSON.stringify(event, null, 2),
  });
  const again = useQueueing(() => api.POST("/api/v1/webhooks/{id}/deliveries/{delivery}/retry", { params }));
  return (
    <div className="flex flex-col gap-3 px-3 pb-3">
      <ol className="flex flex-col gap-2 wrap-anywhere">
        {delivery.tries.map((attempt) => (
          <li key={attempt.at}>
            <Badge tone={attempt.error ? "danger" : "success"}>{attempt.status || t.noAnswer}</Badge>{" "}
            <span className="text-muted">
              {format.dateTime(attempt.at)} · {t.millis(format.number(attempt.duration_ms))}
            </span>
            {attempt.error && <p className="first-letter:uppercase">{attempt.error}</p>}
            {attempt.answer && <code className="block text-xs/5 text-muted">{attempt.answer}</code>}
          </li>
        ))}
      </ol>
      <Loaded query={content} rows={1}>
        {(text) => (
          <pre
            tabIndex={0}
            role="group"
            aria-label={t.content}
            className="max-h-56 overflow-auto rounded-lg bg-subtle px-3 py-2.5 text-xs/5"
          >
            {text.length > shownCharacters ? `${text.slice(0, shownCharacters)}\n${t.cutShort}` : text}
          </pre>
        )}
      </Loaded>
      <div className="flex items-center justify-between gap-3">
        <code className="truncate text-xs text-muted">{delivery.message_id}</code>
        <Button
          size="sm"
          icon={RotateCw}
          disabled={!webhook.enabled}
          busy={again.isPending}
          onClick={() => again.mutate(undefined, { onSuccess: () => toast(t.queued) })}
        >
          {t.again}
        </Button>
      </div>
    </div>
  );
}
