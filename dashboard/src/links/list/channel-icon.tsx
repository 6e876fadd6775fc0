import { Handshake, Link2, Mail, Megaphone, MessageCircle, Play, QrCode, Users, type LucideIcon } from "lucide-react";
import { lazy, Suspense } from "react";
import { readUtm } from "../utm";

// The brands' drawings are large, so only a list that shows one fetches them.
const BrandIcon = lazy(() => import("@/analytics/brand-icon"));

const brandNames =
  "Bilibili Bluesky Discord Douyin Facebook GitHub Google Instagram LINE LinkedIn Mastodon Pinterest Reddit Snapchat Telegram Threads TikTok WeChat Weibo WhatsApp X Xiaohongshu YouTube Zhihu";
const brands = new Map([
  ...brandNames.split(" ").map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({ twitter: "X", fb: "Facebook", ig: "Instagram", weixin: "WeChat" }),
]);

const kinds: [RegExp, LucideIcon][] = [
  [/mail|newsletter/, Mail],
  [/\b(print|poster|flyer|qr)\b/, QrCode],
  [/\b(sms|chat|messaging)\b/, MessageCircle],
  [/\b(cpc|ppc|paid|display|ads?)\b/, Megaphone],
  [/\bsocial\b/, Users],
  [/\bvideo\b/, Play],
  [/\b(affiliate|partner)\b/, Handshake],
];

/** Where a link is posted, as far as its UTM source and medium say. */
export function ChannelIcon({ url }: { url: string }) {
  const [source, medium] = [readUtm(url, "utm_source"), readUtm(url, "utm_medium")];
  const channel = [source, medium].filter(Boolean).join(" · ");
  const brand = brands.get(source.toLowerCase());
  const Icon = kinds.find(([words]) => words.test(channel.toLowerCase().replaceAll("_", " ")))?.[1] ?? Link2;
  return (
    <span
      {...(channel && { role: "img", title: channel })}
      className="grid size-9 shrink-0 place-items-center rounded-full border bg-raised text-muted max-sm:hidden"
    >
      <Suspense>{brand ? <BrandIcon name={brand} /> : <Icon />}</Suspense>
    </span>
  );
}
