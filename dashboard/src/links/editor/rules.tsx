import { ArrowDown, ArrowUp, Plus, Split, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { useUiText } from "@/ui/text";
import { useLinkText } from "../text";
import { blankConditions, Condition, ConditionNote, type ConditionKind } from "./conditions";
import type { Editing, RuleDraft } from "./draft";
import { Fold } from "./fold";
import { UrlInput } from "./inputs";
import { defaultNumber, isNameTaken } from "./rule-checks";
import { useRuleText } from "./rule-text";

const kinds = Object.keys(blankConditions) as ConditionKind[];

export function RulesFold({ draft: { rules }, set, zone, errorOf }: Editing) {
  const t = useRuleText();
  const words = useLinkText();
  const error = errorOf("rules");
  const add = (condition: Partial<RuleDraft>) =>
    set({ rules: [...rules, { key: Math.max(0, ...rules.map(({ key }) => key)) + 1, url: "", ...condition }] });
  return (
    <Fold
      icon={Split}
      title={t.rules}
      summary={rules.length > 0 && words.labels.rules(rules.length)}
      refused={Boolean(error)}
    >
      <p className="text-[13px] text-muted">{t.hint}</p>
      {rules.map((rule, place) => {
        const others = rules.toSpliced(place, 1);
        const move = (step: number) => set({ rules: others.toSpliced(place + step, 0, rule) });
        return (
          <RuleCard
            key={rule.key}
            rule={rule}
            place={place}
            defaultName={t.rule(defaultNumber(rules, place))}
            nameTaken={isNameTaken(rules, place)}
            zone={zone}
            onChange={(change) => set({ rules: rules.with(place, { ...rule, ...change }) })}
          >
            <IconButton icon={ArrowUp} label={t.up} disabled={place === 0} onClick={() => move(-1)} />
            <IconButton icon={ArrowDown} label={t.down} disabled={place === others.length} onClick={() => move(1)} />
            <IconButton icon={Trash2} label={t.remove} onClick={() => set({ rules: others })} />
          </RuleCard>
        );
      })}
      {error && <Notice tone="danger">{error}</Notice>}
      <ConditionMenu offered={kinds} onPick={add}>
        <Button icon={Plus} size="sm" className="self-start">
          {t.add}
        </Button>
      </ConditionMenu>
    </Fold>
  );
}

function ConditionMenu(props: {
  offered: ConditionKind[];
  onPick: (blank: Partial<RuleDraft>) => void;
  children: ReactNode;
}) {
  const t = useRuleText();
  return (
    <Menu align="start" trigger={props.children}>
      {props.offered.map((kind) => (
        <MenuItem key={kind} onSelect={() => props.onPick({ [kind]: blankConditions[kind] })}>
          {t.conditions[kind]}
        </MenuItem>
      ))}
    </Menu>
  );
}

interface RuleCardProps {
  rule: RuleDraft;
  place: number;
  defaultName: string;
  nameTaken: boolean;
  zone: string;
  onChange: (change: Partial<RuleDraft>) => void;
  /** The buttons that move and remove it. */
  children: ReactNode;
}

function RuleCard({ rule, place, defaultName, nameTaken, zone, onChange, children }: RuleCardProps) {
  const t = useRuleText();
  const ui = useUiText();
  const unused = kinds.filter((kind) => !rule[kind]);
  const row = "grid grid-cols-[minmax(0,1fr)_2rem] items-start gap-x-1 sm:grid-cols-[7.5rem_minmax(0,1fr)_2rem]";
  const caption = "text-[13px]/7 text-muted max-sm:col-span-2 sm:leading-9";
  return (
    <div role="group" aria-label={t.rule(place + 1)} className="rounded-lg border bg-canvas/60">
      <div className="flex items-center border-b py-1 pr-1.5 pl-3">
        <span className="grid size-5 shrink-0 place-items-center rounded-full bg-ink text-[11px] font-semibold text-surface">
          {place + 1}
        </span>
        <input
          aria-label={t.name}
          placeholder={defaultName}
          maxLength={60}
          value={rule.name ?? ""}
          onChange={(event) => onChange({ name: event.target.value })}
          className="mx-1 h-8 w-0 grow rounded-md px-1.5 font-medium outline-offset-0 placeholder:text-muted hover:bg-ink/5"
        />
        {children}
      </div>
      <div className="flex flex-col gap-2 py-3 pr-1.5 pl-3">
        {nameTaken && (
          <Notice tone="warning" className="mr-1.5">
            {t.nameTaken}
          </Notice>
        )}
        {kinds
          .filter((kind) => rule[kind])
          .map((kind) => (
            <div key={kind} className={row}>
              <span className={caption}>{t.conditions[kind]}</span>
              <div className="flex flex-col gap-1.5">
                <Condition kind={kind} rule={rule} zone={zone} onChange={onChange} />
                <ConditionNote kind={kind} rule={rule} />
              </div>
              <IconButton
                icon={X}
                label={ui.remove(t.conditions[kind])}
                onClick={() => onChange({ [kind]: undefined })}
                className="mt-0.5"
              />
            </div>
          ))}
        {unused.length > 0 && (
          <ConditionMenu offered={unused} onPick={onChange}>
            <Button icon={Plus} variant="ghost" size="sm" className="-my-1 self-start sm:ml-31">
              {t.addCondition}
            </Button>
          </ConditionMenu>
        )}
        <label className={row}>
          <span className={`${caption} font-medium text-ink!`}>{t.goTo}</span>
          <UrlInput required value={rule.url} onChange={(url) => onChange({ url })} />
        </label>
      </div>
    </div>
  );
}
