import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Field, Input, Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "./forms";
import { useCommonText } from "./text";

const useText = messages(
  {
    title: "Currency",
    hint: "With a reporting currency, revenue in several currencies becomes one number.",
    currency: "Reporting currency",
    none: "None: keep currencies apart",
    daily: "Fetch rates daily",
    dailyHint: "This server then connects to the European Central Bank once a day. It sends none of your data.",
    waiting: "The bank’s rates have not arrived yet. If this lasts, the server cannot reach the bank.",
    unlisted: (code: string) => `The bank has no rate for ${code}, so all rates must be typed.`,
    credit: (date: string) =>
      `Calculated from the European Central Bank’s euro reference rates of ${date}, which are free of charge at www.ecb.europa.eu.`,
    rate: (from: string, to: string) => `1 ${from} in ${to}`,
    fetched: "From the bank",
    missing: "Without this rate there is no total.",
    notANumber: "Type a number above zero with a point, such as 0.92.",
    add: "Add a rate",
    past: "The same rates apply to past revenue.",
    ownersOnly: "Only an owner can change this.",
  },
  {
    title: "币种",
    hint: "设置报表币种后，多个币种的收入可合计为一个数字。",
    currency: "报表币种",
    none: "不设置：各币种分开显示",
    daily: "每日获取汇率",
    dailyHint: "开启后，本服务器每天连接一次欧洲中央银行，不会发送你的任何数据。",
    waiting: "尚未获取到央行汇率。如果一直如此，说明服务器无法连接该银行。",
    unlisted: (code) => `欧洲央行没有 ${code} 的汇率，所有汇率都需手动填写。`,
    credit: (date) => `根据欧洲中央银行 ${date} 的欧元参考汇率计算，原始数据可在 www.ecb.europa.eu 免费获取。`,
    rate: (from, to) => `1 ${from} 折合 ${to}`,
    fetched: "来自欧洲央行",
    missing: "缺少此汇率则无法合计。",
    notANumber: "请输入大于 0 的数字，例如 0.92。",
    add: "添加汇率",
    past: "历史收入也按这些汇率折算。",
    ownersOnly: "仅所有者可以修改。",
  },
);

type Saved = Schemas["WorkspaceSettings"];

/** The reporting currency, and the rates in use. */
export function Currency() {
  const settings = useQuery({
    queryKey: queryKeys.workspace,
    queryFn: () => body(api.GET("/api/v1/workspace")),
    refetchInterval: ({ state }) => state.data?.rate_source === "ecb" && !state.data.fetched_rates && 2000,
  });
  return <Loaded query={settings}>{(saved) => <Form key={saved.id} saved={saved} />}</Loaded>;
}

/** The currencies that the workspace has ever had revenue in. */
function useEarned() {
  const query = { from: "1970-01-01", traffic: "all" } as const;
  const summary = useQuery({
    queryKey: queryKeys.stats("summary", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/summary", { params: { query }, signal })),
  });
  return Object.keys(summary.data?.selected.revenue ?? {});
}

const plain = (rate: number) => rate.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 17 });
const isRate = (text: string) => /^\d*\.?\d+$/.test(text.trim()) && Number(text) > 0;

interface Draft {
  currency: string;
  daily: boolean;
  /** What is typed for each reporting currency, so that trying another one loses nothing. */
  rates: Record<string, Record<string, string>>;
}

function draftOf({ currency, rate_source, rates }: Saved): Draft {
  const typed = Object.fromEntries(Object.entries(rates).map(([code, rate]) => [code, plain(rate)]));
  return { currency: currency ?? "", daily: rate_source === "ecb", rates: { [currency ?? ""]: typed } };
}

function Form({ saved }: { saved: Saved }) {
  const t = useText();
  const f = useFormat();
  const common = useCommonText();
  const { isOwner } = useSession();
  const earned = useEarned();
  // Until something is changed, the form follows what is saved.
  const [changed, setChanged] = useState<Draft>();
  const draft = changed ?? draftOf(saved);
  const { currency, daily } = draft;
  const typed = draft.rates[currency] ?? {};
  const type = (code: string, text: string) =>
    setChanged({ ...draft, rates: { ...draft.rates, [currency]: { ...typed, [code]: text } } });
  const asSaved = daily && saved.rate_source === "ecb" && currency === saved.currency;
  const bank = asSaved ? saved.fetched_rates : undefined;
  const codes = [...new Set([...earned, ...Object.keys(typed)])].filter((code) => code !== currency);
  const filled = Object.entries(typed).filter(([, text]) => text.trim());

  const save = useFormMutation(
    async () => {
      const rates = Object.fromEntries(filled.map(([code, text]) => [code, Number(text)]));
      const rate_source = currency && daily ? "ecb" : "manual";
      await api.PATCH("/api/v1/workspace", { body: { currency, rates, rate_source } });
      return changed;
    },
    [queryKeys.workspace, queryKeys.allStats],
    (sent) => {
      setChanged((now) => (now === sent ? undefined : now));
      toast(common.saved);
    },
  );
  return (
    <FormCard
      title={t.title}
      description={t.hint}
      note={isOwner ? currency && t.past : t.ownersOnly}
      disabled={!isOwner || !changed || filled.some(([, text]) => !isRate(text))}
      status={save}
      onSubmit={save.mutate}
    >
      <Field label={t.currency}>
        <Select
          disabled={!isOwner}
          value={currency}
          onChange={(e) => setChanged({ ...draft, currency: e.target.value })}
        >
          <option value="">{t.none}</option>
          <Choices first={[...earned, saved.currency ?? ""]} />
        </Select>
      </Field>
      {currency && (
        <>
          <Switch
            label={t.daily}
            hint={t.dailyHint}
            disabled={!isOwner}
            checked={daily}
            onCheckedChange={(on) => setChanged({ ...draft, daily: on })}
          />
          {asSaved && !bank && <Notice>{t.waiting}</Notice>}
          {bank && Object.keys(bank.rates).length === 0 && <Notice tone="warning">{t.unlisted(currency)}</Notice>}
          <div className="grid gap-3 empty:hidden sm:grid-cols-2">
            {codes.map((code) => {
              const [fetched, text] = [bank?.rates[code], typed[code] ?? ""];
              const unknown = !text && (bank || !daily) && t.missing;
              return (
                <Field
                  key={code}
                  label={t.rate(code, currency)}
                  hint={fetched ? t.fetched : unknown}
                  error={text.trim() && !isRate(text) ? t.notANumber : undefined}
                >
                  <Input
                    inputMode="decimal"
                    maxLength={24}
                    disabled={!isOwner || fetched !== undefined}
                    value={fetched ? plain(fetched) : text}
                    onChange={(e) => type(code, e.target.value)}
                  />
                </Field>
              );
            })}
          </div>
          {isOwner && (
            <Select aria-label={t.add} value="" onChange={(e) => type(e.target.value, "")}>
              <option value="">{t.add}</option>
              <Choices except={[currency, ...codes]} />
            </Select>
          )}
          {bank && <p className="text-xs/normal text-muted">{t.credit(f.date(bank.date, "UTC"))}</p>}
        </>
      )}
    </FormCard>
  );
}

function Choices({ first = [], except = [] }: { first?: string[]; except?: string[] }) {
  const { locale } = useFormat();
  const names = useMemo(() => new Intl.DisplayNames(locale, { type: "currency" }), [locale]);
  return [...new Set([...first, ...Intl.supportedValuesOf("currency")])]
    .filter((code) => code && !except.includes(code))
    .map((code) => (
      <option key={code} value={code}>
        {code} · {names.of(code)}
      </option>
    ));
}
