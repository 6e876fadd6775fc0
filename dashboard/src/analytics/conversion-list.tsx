import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Download, Trash2, UserX } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { readable } from "@/links/api";
import { Confirm } from "@/settings/forms";
import { LoadedRows, Row, RowMenu } from "@/settings/rows";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Dialog } from "@/ui/dialog";
import { SearchInput, Select } from "@/ui/field";
import { Menu, MenuItem } from "@/ui/menu";
import { Segmented } from "@/ui/tabs";
import { useDebounced } from "@/ui/use-debounced";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Quiet } from "./empty";
import { Files } from "./export-menu";
import { filterParams, paramOf } from "./filters";
import { useDimensionNames } from "./names";
import { useRevenueText } from "./revenue-text";
import { useToolText } from "./text";

type Conversion = Schemas["ListedConversion"];
type Removal = { conversion: Conversion } | { customer: string };

/** Single conversions and refunds, to check against the till and to correct. */
export function ConversionsDialog({ onClose }: { onClose: () => void }) {
  const t = useRevenueText();
  const card = useCardText();
  const tools = useToolText();
  const names = useDimensionNames();
  const { view, span } = useAnalytics();
  const [when, setWhen] = useState<"period" | "all">("period");
  const [kind, setKind] = useState<keyof typeof t.ids>("external_id");
  const [typed, setTyped] = useState("");
  const [removal, setRemoval] = useState<Removal>();
  const id = useDebounced(typed.trim());

  const kept = view.filters.filter(({ dimension }) => ["link", "tag", "event"].includes(dimension));
  const ignored = view.filters.filter((filter) => !kept.includes(filter));
  const selection = { ...(when === "period" && span), tz: view.tz, ...filterParams(kept), [kind]: id || undefined };
  // A cursor belongs to the selection that it came from.
  const key = JSON.stringify([when, kind, id, kept.map(paramOf)]);
  const [paging, setPaging] = useState({ key, cursors: [] as string[] });
  const cursors = paging.key === key ? paging.cursors : [];
  const turnTo = (next: string[]) => setPaging({ key, cursors: next });
  const query = { ...selection, cursor: cursors.at(-1) };
  const list = useQuery({
    queryKey: queryKeys.stats("conversions", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/conversions", { params: { query }, signal })),
    placeholderData: keepPreviousData,
  });
  const next = list.isPlaceholderData ? undefined : list.data?.next_cursor;
  const footer = (
    <>
      <span className="mr-auto self-center text-muted">{card.page(cursors.length + 1)}</span>
      <Button icon={ChevronLeft} disabled={cursors.length === 0} onClick={() => turnTo(cursors.slice(0, -1))}>
        {card.newer}
      </Button>
      <Button disabled={!next} onClick={() => next && turnTo([...cursors, next])}>
        {card.older}
        <ChevronRight />
      </Button>
    </>
  );
  const unfiltered = ignored.length > 0 ? t.notFiltered(ignored.map(({ dimension }) => names[dimension][0])) : "";
  return (
    <Dialog title={t.all} description={`${t.listHint} ${unfiltered}`} size="xl" footer={footer} onClose={onClose}>
      <div className="flex flex-wrap gap-2">
        <Select aria-label={t.searchBy} value={kind} onChange={(event) => setKind(event.target.value as typeof kind)}>
          <option value="external_id">{t.ids.external_id}</option>
          <option value="customer_id">{t.ids.customer_id}</option>
        </Select>
        <SearchInput
          label={t.exactId}
          value={typed}
          maxLength={255}
          onChange={(event) => {
            // Someone who looks for an order rarely knows its day.
            if (!typed) setWhen("all");
            setTyped(event.target.value);
          }}
          className="grow basis-40"
        />
        <Segmented
          label={t.when}
          value={when}
          options={[
            { value: "period", label: t.inPeriod },
            { value: "all", label: t.allTime },
          ]}
          onChange={setWhen}
        />
        <Menu trigger={<Button icon={Download}>{tools.export}</Button>}>
          <Files label={t.conversions} path="/api/v1/exports/conversions" query={selection} />
        </Menu>
      </div>
      <div className={cn("-mx-5 -mb-5 h-[50dvh] overflow-y-auto border-t", list.isPlaceholderData && "opacity-60")}>
        <LoadedRows query={list} rows={5} empty={<Quiet>{t.none}</Quiet>}>
          {(conversion) => <Entry key={conversion.id} conversion={conversion} onRemove={setRemoval} />}
        </LoadedRows>
      </div>
      {removal && <ConfirmRemoval removal={removal} onClose={() => setRemoval(undefined)} />}
    </Dialog>
  );
}

function useAmount() {
  const { locale } = useFormat();
  // Reconciling needs every decimal that was reported.
  return ({ amount, currency }: Conversion) =>
    currency ? amount?.toLocaleString(locale, { style: "currency", currency, maximumFractionDigits: 4 }) : undefined;
}

function Entry({ conversion, onRemove }: { conversion: Conversion; onRemove: (removal: Removal) => void }) {
  const t = useRevenueText();
  const f = useFormat();
  const amountOf = useAmount();
  const { zone, reader } = useAnalytics();
  const { name, amount, external_id: order, customer_id: customer } = conversion;
  const detail = [
    f.dateTime(conversion.created_at, zone),
    order && t.order(order),
    customer && t.customer(customer),
    conversion.title || readable(conversion.short_url),
  ];
  return (
    <Row
      lead={null}
      title={name}
      badges={(amount ?? 0) < 0 && <Badge tone="warning">{t.refund}</Badge>}
      detail={detail.filter(Boolean).join(" · ")}
    >
      <span className="font-medium tabular-nums">{amountOf(conversion)}</span>
      {reader.canEdit && (
        <RowMenu name={order ?? name}>
          <MenuItem danger icon={Trash2} onSelect={() => onRemove({ conversion })}>
            {t.delete}
          </MenuItem>
          {customer && (
            <MenuItem danger icon={UserX} onSelect={() => onRemove({ customer })}>
              {t.erase}
            </MenuItem>
          )}
        </RowMenu>
      )}
    </Row>
  );
}

/** What someone else has removed meanwhile is gone all the same. */
function unlessGone(error: unknown) {
  if (!(error instanceof ApiError && error.code === "not_found")) throw error;
}

function ConfirmRemoval({ removal, onClose }: { removal: Removal; onClose: () => void }) {
  const t = useRevenueText();
  const amountOf = useAmount();
  const shared = { stale: [queryKeys.allStats], onClose };
  if ("customer" in removal) {
    const params = { query: { customer_id: removal.customer } };
    return (
      <Confirm
        title={t.eraseTitle(removal.customer)}
        description={t.eraseHint}
        action={t.erase}
        call={() => api.DELETE("/api/v1/customers", { params }).catch(unlessGone)}
        done={t.erased}
        {...shared}
      />
    );
  }
  const { id, name, external_id } = removal.conversion;
  return (
    <Confirm
      title={t.deleteTitle([name, external_id, amountOf(removal.conversion)].filter(Boolean).join(" · "))}
      description={t.deleteHint}
      action={t.delete}
      call={() => api.DELETE("/api/v1/conversions/{id}", { params: { path: { id } } }).catch(unlessGone)}
      done={t.deleted}
      {...shared}
    />
  );
}
