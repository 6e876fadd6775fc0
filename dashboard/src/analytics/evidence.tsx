import type { Schemas } from "@/api/client";
import { messages } from "@/i18n/language";
import { InfoTip } from "@/ui/popover";

const useText = messages(
  { bot: "Why this counts as a bot", person: "Why this counts as a person" },
  { bot: "为何计为机器人", person: "为何计为真人" },
);

/** The evidence for a click's verdict, behind a small "i". */
export function Evidence({ click }: { click: Schemas["ListedClick"] }) {
  const t = useText();
  const title = click.dimensions.bot ? t.bot : t.person;
  if (click.evidence.length === 0) return null;
  return (
    <InfoTip label={title}>
      <p className="font-medium">{title}</p>
      <ul className="mt-1 flex list-disc flex-col gap-1 pl-4 text-muted">
        {click.evidence.map(({ code, text }) => (
          <li key={code}>{text}</li>
        ))}
      </ul>
    </InfoTip>
  );
}
