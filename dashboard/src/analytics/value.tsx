import {
  AppWindow,
  Bot,
  CircleDashed,
  Compass,
  CornerDownRight,
  Cpu,
  Globe,
  Handshake,
  Languages,
  Link2,
  Mail,
  Megaphone,
  MessageCircle,
  Monitor,
  MousePointerClick,
  Network,
  Play,
  QrCode,
  Search,
  Smartphone,
  Sparkles,
  Split,
  Tablet,
  Tag,
  Target,
  Users,
  type LucideIcon,
} from "lucide-react";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { readable } from "@/links/api";
import BrandIcon from "./brand-icon";
import { Destination } from "./destination";
import type { Dimension } from "./filters";
import { useValueName } from "./names";

const dimensionIcons: Partial<Record<Dimension, LucideIcon>> = {
  link: Link2,
  tag: Tag,
  domain: Globe,
  destination: CornerDownRight,
  variant: Split,
  rule: Split,
  trigger: MousePointerClick,
  source: Globe,
  referrer: Globe,
  channel: Globe,
  language: Languages,
  network: Network,
  device: Cpu,
  browser: Compass,
  os: Cpu,
  app: AppWindow,
  bot: Bot,
  bot_reason: Bot,
};

const valueIcons: Record<string, LucideIcon> = {
  "device desktop": Monitor,
  "device mobile": Smartphone,
  "device tablet": Tablet,
  "trigger qr": QrCode,
  "source ": MousePointerClick,
  "referrer ": MousePointerClick,
  "channel direct": MousePointerClick,
  "channel search": Search,
  "channel social": Users,
  "channel video": Play,
  "channel email": Mail,
  "channel messaging": MessageCircle,
  "channel ai": Sparkles,
  "channel paid": Megaphone,
  "channel affiliate": Handshake,
  "channel qr": QrCode,
};

const isPlace = (dimension: Dimension) => dimension === "country" || dimension === "region" || dimension === "city";

/** A flag or an icon for a value. Sites' own icons would have to be fetched from other hosts. */
export function ValueIcon({ dimension, value }: { dimension: Dimension; value: string }) {
  if (isPlace(dimension) && /^[A-Z]{2}/.test(value)) {
    const flag = String.fromCodePoint(...[0, 1].map((at) => 0x1f1e6 + value.charCodeAt(at) - 65));
    return (
      <span aria-hidden className="w-4 shrink-0 text-center text-[13px]/4">
        {flag}
      </span>
    );
  }
  const Icon = valueIcons[`${dimension} ${value}`] ?? (value ? (dimensionIcons[dimension] ?? Target) : CircleDashed);
  const plain = <Icon className="text-muted" />;
  // A source that has no name is a host, and a host has no capitals.
  const named = (dimension === "source" || dimension === "app") && /[A-Z]/.test(value);
  return named ? <BrandIcon name={value} /> : plain;
}

interface ValueProps {
  dimension: Dimension;
  row: { value: string; label?: string; title?: string };
  /** Leaves out the note. */
  brief?: boolean;
}

/** A value with its icon, and faintly what tells it from its namesakes: a link's title, a city's region. */
export function Value({ dimension, row, brief }: ValueProps) {
  const name = useValueName()(dimension, row.value, row.label);
  const f = useFormat();
  // A domain would take the room of what tells links apart, so the default one is left out and another is cut short.
  const home = readable(useInstance()?.base_url ?? "");
  const host = (dimension === "link" && /^[^/]+(?=\/)/.exec(name)?.[0]) || "";
  const [country = "", region] = row.value.split("/");
  const above = dimension === "city" && region && region !== name ? region : country && f.country(country);
  const note = dimension === "region" || dimension === "city" ? above : row.title;
  return (
    <span className="flex min-w-0 items-center gap-2" title={note ? `${name} · ${note}` : name}>
      <ValueIcon dimension={dimension} value={row.value} />
      {dimension === "destination" && row.value ? (
        <Destination url={name} />
      ) : (
        <span className="flex min-w-0">
          {host && host !== home && <span className="min-w-8 truncate text-muted">{host}</span>}
          <span className="truncate not-first:max-w-[calc(100%-2rem)] not-first:shrink-0">
            {name.slice(host.length)} {note && !brief && <span className="ml-1 text-muted">{note}</span>}
          </span>
        </span>
      )}
    </span>
  );
}
