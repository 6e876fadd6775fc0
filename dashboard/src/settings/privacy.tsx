import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Check, Clock, X, type LucideIcon } from "lucide-react";
import { instanceQuery, useSession } from "@/app/session";
import { messages, plural } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";

const useText = messages(
  {
    stored: "What is stored about a visitor",
    storedHint: "Each click keeps these, and nothing else.",
    facts: [
      ["Time and link", "When the click came, on which link, where it was sent, and whether from a QR code."],
      ["Place", "Country, and with GeoIP data also region, city and network operator. Never coordinates."],
      ["Device", "Kind of device, system, browser, app and language, whether it is a bot, and the signs of one."],
      ["Source", "The referring site’s host, the channel and the UTM values."],
      [
        "A daily visitor number",
        "A keyed hash of address and browser. It changes every UTC day and differs between workspaces, so someone who returns tomorrow counts again.",
      ],
      ["Conversions", "The name, amount and external id that your own site reports for the click, if any."],
      [
        "Customers",
        "The customer id that your site or shop sends, tied to the click of their first conversion and to each later one. To erase one, open All conversions on the Analytics page.",
      ],
    ],
    never: "What is not kept",
    absent: [
      ["No IP address", "It is used to find the place and the visitor number, and is not stored with the click."],
      ["No cookie", "A redirect sets no cookie and runs no script."],
      [
        "No third party",
        "Places are looked up on this server. Clicks are sent elsewhere only by the webhooks that an owner adds.",
      ],
    ],
    howLong: "For how long",
    change: "Change retention",
    clicks: "Clicks, conversions and customers",
    forEver: "Until their link is deleted for good",
    days: (days: number) => `${plural(days, "day")}, then deleted`,
    address: "IP address and full browser headers",
    addressFor: "Only while the click is on its way: normally seconds on one machine, and about 7 days in a cluster",
    salt: "The key behind a day’s visitor numbers",
    saltFor: "8 days. After that nobody can tie a number to an address",
  },
  {
    stored: "存储了访客的哪些信息",
    storedHint: "每次点击只保存以下内容。",
    facts: [
      ["时间与链接", "点击时间、所点链接、跳转目标，以及是否来自二维码。"],
      ["位置", "国家或地区；有 GeoIP 数据时还包括省州、城市和网络运营商。从不保存坐标。"],
      ["设备", "设备类型、系统、浏览器、应用、语言，是否为机器人及相关迹象。"],
      ["来源", "来源网站的域名、渠道和 UTM 参数。"],
      ["每日访客编号", "由地址和浏览器经带密钥的哈希得出，每个 UTC 日更换，各工作区互不相同，因此隔天再访会重新计数。"],
      ["转化", "你的网站为该点击上报的名称、金额和外部 ID（如有）。"],
      [
        "客户",
        "你的网站或商店上报的客户 ID，与其首次转化的点击及之后的每次转化关联。如需抹除，请在分析页打开“全部转化”。",
      ],
    ],
    never: "不会保留的信息",
    absent: [
      ["不保存 IP 地址", "IP 地址仅用于确定位置和访客编号，不随点击存储。"],
      ["不使用 Cookie", "跳转不设置 Cookie，也不运行脚本。"],
      ["不涉及第三方", "位置在本服务器上查询，只有所有者添加的 Webhook 会把点击发往别处。"],
    ],
    howLong: "保留多久",
    change: "修改保留期",
    clicks: "点击、转化与客户",
    forEver: "保留至所属链接被永久删除",
    days: (days) => `${days} 天后删除`,
    address: "IP 地址和完整的浏览器请求头",
    addressFor: "仅在点击传输途中保留：单机通常仅数秒，集群约 7 天",
    salt: "生成当日访客编号的密钥",
    saltFor: "8 天，此后任何人都无法将编号与地址对应",
  },
);

export function Privacy() {
  const t = useText();
  const { user } = useSession();
  const instance = useQuery(instanceQuery);
  const change = (
    <Button asChild size="sm">
      <Link to="/settings/$section" params={{ section: "data" }}>
        {t.change}
      </Link>
    </Button>
  );
  return (
    <>
      <Card>
        <CardHeader title={t.stored} description={t.storedHint} />
        <Facts icon={Check} facts={t.facts} />
      </Card>
      <Card>
        <CardHeader title={t.never} />
        <Facts icon={X} facts={t.absent} />
      </Card>
      <Card>
        <CardHeader title={t.howLong} actions={user.admin && change} />
        <Loaded query={instance}>
          {({ retention_days: days }) => (
            <Facts
              icon={Clock}
              facts={[
                [t.clicks, days ? t.days(days) : t.forEver],
                [t.address, t.addressFor],
                [t.salt, t.saltFor],
              ]}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}

function Facts({ icon: Icon, facts }: { icon: LucideIcon; facts: string[][] }) {
  return (
    <dl className="divide-y">
      {facts.map(([term, detail]) => (
        <div key={term} className="grid gap-x-6 gap-y-0.5 px-4 py-3 sm:grid-cols-[14rem_1fr]">
          <dt className="flex gap-2.5 font-medium">
            <Icon className="mt-0.5 text-muted" />
            {term}
          </dt>
          <dd className="text-muted max-sm:pl-6.5">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}
