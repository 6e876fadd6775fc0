import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { Rows } from "./rows";

type ShopEvent = Schemas["IntegrationEvent"];
type Outcome = ShopEvent["outcome"];

const tones: Record<Outcome, Tone> = {
  counted: "success",
  waiting: "warning",
  refused: "danger",
  ignored: "neutral",
  repeat: "neutral",
  noted: "neutral",
  received: "accent",
};

const useText = messages(
  {
    title: "Received events",
    filter: "Outcome",
    all: "All",
    none: "No events yet. They appear here as they arrive.",
    noneOfThese: "No events have this outcome.",
    more: "Show older events",
    unreadable: "Unreadable event",
    deliveries: (count: number) => `delivered ${count} times`,
    repeat: "Another event already counted this.",
    outcomes: {
      counted: "Counted",
      waiting: "Unmatched",
      refused: "Refused",
      ignored: "Not counted",
      repeat: "Repeat",
      noted: "Noted",
      received: "Received",
    },
    reasons: {
      unknown_customer: "No click is known for this customer. It waits 30 days for their first sale to arrive.",
      unknown_sale: "Its sale has not been counted. It waits 30 days for that sale to arrive.",
      awaits_checkout: "It waits up to an hour for its checkout, which may name a newer click.",
      ties_payment: "It says which payment paid the invoice, so that a refund can be matched.",
      refund_failed: "The refund failed, so it does not lower revenue.",
      no_click: "It has no click id and no customer.",
      before_click: "It came before the customer’s first click.",
      unpaid: "The money had not moved when this was sent.",
      no_money: "No money moved.",
      deleted: "A member deleted it or its sale.",
      test: "A test, with no click id.",
      test_with_click: "A test. Its click id is right, so a real one will count.",
      repeats_refunds: "It repeats refund.created, which is the one that counts.",
      unused_type: "Hoptrail does not use this kind of event.",
    },
  },
  {
    title: "收到的事件",
    filter: "处理结果",
    all: "全部",
    none: "还没有事件。收到后会显示在这里。",
    noneOfThese: "没有此结果的事件。",
    more: "显示更早的事件",
    unreadable: "无法读取的事件",
    deliveries: (count) => `送达 ${count} 次`,
    repeat: "已由另一个事件计入。",
    outcomes: {
      counted: "已计入",
      waiting: "未匹配",
      refused: "已拒绝",
      ignored: "未计入",
      repeat: "重复",
      noted: "已记录",
      received: "已收到",
    },
    reasons: {
      unknown_customer: "尚无此客户的点击。将等待其首笔销售 30 天。",
      unknown_sale: "对应的销售尚未计入。将等待该销售 30 天。",
      awaits_checkout: "最多等待结账事件一小时，其中可能带有更新的点击。",
      ties_payment: "它说明账单由哪笔付款支付，用于匹配退款。",
      refund_failed: "退款失败，不会减少收入。",
      no_click: "没有点击 ID，也没有客户。",
      before_click: "它早于此客户的首次点击。",
      unpaid: "发送时款项尚未划转。",
      no_money: "没有款项变动。",
      deleted: "该记录或对应的销售已被成员删除。",
      test: "测试事件，不带点击 ID。",
      test_with_click: "测试事件。点击 ID 正确，真实交易将会计入。",
      repeats_refunds: "它与 refund.created 重复，以后者为准。",
      unused_type: "Hoptrail 不使用此类事件。",
    },
  },
);

/** An integration's events, newest first, with what became of each. */
export function ReceivedEvents({ integration: id }: { integration: string }) {
  const t = useText();
  const [outcome, setOutcome] = useState<Outcome>();
  const events = useInfiniteQuery({
    queryKey: queryKeys.integrationEvents(id, outcome),
    initialPageParam: "",
    queryFn: ({ signal, pageParam }) =>
      body(
        api.GET("/api/v1/integrations/{id}/events", {
          signal,
          params: { path: { id }, query: { outcome, limit: 20, cursor: pageParam || undefined } },
        }),
      ),
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: 3000,
  });
  return (
    <>
      <div className="flex items-center justify-between gap-3 px-4 pt-3">
        <h3 className="font-medium">{t.title}</h3>
        <Select
          aria-label={t.filter}
          className="w-36"
          value={outcome ?? ""}
          onChange={(e) => setOutcome((e.target.value || undefined) as Outcome | undefined)}
        >
          <option value="">{t.all}</option>
          {(Object.keys(tones) as Outcome[]).map((each) => (
            <option key={each} value={each}>
              {t.outcomes[each]}
            </option>
          ))}
        </Select>
      </div>
      <Loaded query={events} rows={1}>
        {(items) =>
          items.length === 0 ? (
            <p className="px-4 pt-2 pb-4 text-[13px] text-muted">{outcome ? t.noneOfThese : t.none}</p>
          ) : (
            <Rows>
              {items.map((event) => (
                <EventRow key={event.id} event={event} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      {events.hasNextPage && (
        <div className="border-t p-3 text-center">
          <Button size="sm" busy={events.isFetchingNextPage} onClick={() => void events.fetchNextPage()}>
            {t.more}
          </Button>
        </div>
      )}
    </>
  );
}

function EventRow({ event }: { event: ShopEvent }) {
  const t = useText();
  const format = useFormat();
  const why = event.reason ? t.reasons[event.reason] : event.outcome === "repeat" ? t.repeat : event.refusal;
  const facts = [
    format.dateTime(event.received_at),
    event.reference,
    event.customer_id,
    event.deliveries > 1 && t.deliveries(event.deliveries),
  ];
  return (
    <li className="flex items-start justify-between gap-3 px-4 py-3 text-[13px]">
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{event.type || t.unreadable}</p>
        {why && <p>{why}</p>}
        <p className="text-muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div className="flex shrink-0 flex-col items-end gap-1">
        <Badge tone={tones[event.outcome]}>{t.outcomes[event.outcome]}</Badge>
        {event.amount !== null && event.currency && (
          <span className="tabular-nums">{format.money(event.amount, event.currency)}</span>
        )}
      </div>
    </li>
  );
}
