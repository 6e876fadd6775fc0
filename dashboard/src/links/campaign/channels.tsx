import { Check, Plus, X } from "lucide-react";
import { useProblemText } from "@/api/problem";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Field, Input } from "@/ui/field";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { tidyUtm } from "../utm";
import { useCampaignText } from "./text";

const presets = {
  email: ["newsletter", "email"],
  wechat: ["wechat", "social"],
  linkedin: ["linkedin", "social"],
  poster: ["poster", "print"],
  instagram: ["instagram", "social"],
  facebook: ["facebook", "social"],
  x: ["x", "social"],
  youtube: ["youtube", "video"],
  tiktok: ["tiktok", "video"],
  douyin: ["douyin", "video"],
  weibo: ["weibo", "social"],
  xiaohongshu: ["xiaohongshu", "social"],
  sms: ["sms", "sms"],
} as const;

type Preset = keyof typeof presets;

/** One link to be made. */
export interface Channel {
  key: number;
  preset?: Preset;
  source: string;
  medium: string;
  content: string;
  slug: string;
  /** Why the last attempt was refused. */
  error?: Error;
}

/** Returns a function that gives a channel's name. */
export function useChannelName() {
  const t = useCampaignText();
  return ({ preset, source }: Channel) => (preset ? t.presets[preset] : source.trim() || t.other);
}

export function Channels({ channels, onChange }: { channels: Channel[]; onChange: (channels: Channel[]) => void }) {
  const t = useCampaignText();
  const add = (preset?: Preset) => {
    const [source, medium] = preset ? presets[preset] : ["", ""];
    const key = Math.max(0, ...channels.map((channel) => channel.key)) + 1;
    onChange([...channels, { key, preset, source, medium, content: "", slug: "" }]);
  };
  return (
    <Card className="divide-y">
      <div>
        <CardHeader title={t.channels} description={t.channelsHint} />
        <div className="flex flex-wrap gap-2 p-4">
          {(Object.keys(presets) as Preset[]).map((preset) => {
            const others = channels.filter((channel) => channel.preset !== preset);
            const on = others.length < channels.length;
            return (
              <Button
                key={preset}
                size="sm"
                icon={on ? Check : Plus}
                aria-pressed={on}
                onClick={() => (on ? onChange(others) : add(preset))}
                className={cn("rounded-full", on && "border-accent/40 bg-accent-soft text-accent hover:bg-accent-soft")}
              >
                {t.presets[preset]}
              </Button>
            );
          })}
          <Button size="sm" icon={Plus} onClick={() => add()} className="rounded-full border-dashed shadow-none">
            {t.other}
          </Button>
        </div>
      </div>
      {channels.map((channel, place) => (
        <ChannelRow
          key={channel.key}
          channel={channel}
          onChange={(change) => onChange(channels.with(place, { ...channel, ...change }))}
          onRemove={() => onChange(channels.toSpliced(place, 1))}
        />
      ))}
    </Card>
  );
}

function ChannelRow(props: { channel: Channel; onChange: (change: Partial<Channel>) => void; onRemove: () => void }) {
  const { channel, onChange } = props;
  const t = useCampaignText();
  const ui = useUiText();
  const explain = useProblemText();
  const name = useChannelName()(channel);
  const placeholders = { source: undefined, medium: undefined, content: t.optional, slug: t.random };
  return (
    <div
      role="group"
      aria-label={name}
      className="grid grid-cols-[1fr_auto] items-end gap-x-2 gap-y-1 py-3 pr-2 pl-4 md:grid-cols-[6.5rem_1fr_auto]"
    >
      <span className="truncate leading-9 font-medium">{name}</span>
      <div className="grid grid-cols-2 gap-2 max-md:order-1 max-md:col-span-2 max-md:pr-2 sm:grid-cols-4">
        {(["source", "medium", "content", "slug"] as const).map((part) => (
          <Field
            key={part}
            label={<span className="text-xs font-normal text-muted">{t[part]}</span>}
            className="gap-0.5"
          >
            <Input
              required={!placeholders[part]}
              placeholder={placeholders[part]}
              autoCapitalize="off"
              value={channel[part]}
              onChange={(event) => onChange({ [part]: event.target.value })}
              onBlur={() => part !== "slug" && onChange({ [part]: tidyUtm(channel[part]) })}
            />
          </Field>
        ))}
      </div>
      <IconButton icon={X} label={ui.remove(name)} onClick={props.onRemove} className="mb-0.5" />
      {channel.error && (
        <p role="alert" className="order-2 col-span-2 text-xs wrap-anywhere text-danger md:col-start-2">
          {explain(channel.error)}
        </p>
      )}
    </div>
  );
}
