import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { readable } from "@/links/api";
import type { Dimension } from "./filters";

type Names = Partial<Record<Dimension, Record<string, string>>>;

/** Each dimension's name for one value and for a list. */
export const useDimensionNames = messages<Record<Dimension, [one: string, many: string]>>(
  {
    link: ["Link", "Links"],
    tag: ["Tag", "Tags"],
    domain: ["Domain", "Domains"],
    destination: ["Destination", "Destinations"],
    variant: ["Variant", "Variants"],
    event: ["Event", "Events"],
    folder: ["Folder", "Folders"],
    rule: ["Rule", "Rules"],
    trigger: ["Link or QR code", "QR scans"],
    source: ["Source", "Sources"],
    referrer: ["Referrer", "Referrers"],
    channel: ["Channel", "Channels"],
    utm_source: ["UTM source", "UTM sources"],
    utm_medium: ["UTM medium", "UTM mediums"],
    utm_campaign: ["UTM campaign", "UTM campaigns"],
    utm_term: ["UTM term", "UTM terms"],
    utm_content: ["UTM content", "UTM contents"],
    country: ["Country", "Countries"],
    region: ["Region", "Regions"],
    city: ["City", "Cities"],
    language: ["Language", "Languages"],
    network: ["Network", "Networks"],
    device: ["Device", "Devices"],
    browser: ["Browser", "Browsers"],
    os: ["System", "Systems"],
    app: ["App", "Apps"],
    bot: ["Bot", "Which bots"],
    bot_reason: ["Bot reason", "Why"],
  },
  {
    link: ["链接", "链接"],
    tag: ["标签", "标签"],
    domain: ["域名", "域名"],
    destination: ["目标网址", "目标网址"],
    variant: ["测试版本", "测试版本"],
    event: ["事件", "事件"],
    folder: ["文件夹", "文件夹"],
    rule: ["规则", "规则"],
    trigger: ["链接或二维码", "扫码"],
    source: ["来源", "来源"],
    referrer: ["来源网站", "来源网站"],
    channel: ["渠道", "渠道"],
    utm_source: ["UTM 来源", "UTM 来源"],
    utm_medium: ["UTM 媒介", "UTM 媒介"],
    utm_campaign: ["UTM 活动", "UTM 活动"],
    utm_term: ["UTM 关键词", "UTM 关键词"],
    utm_content: ["UTM 内容", "UTM 内容"],
    country: ["国家/地区", "国家/地区"],
    region: ["省/州", "省/州"],
    city: ["城市", "城市"],
    language: ["语言", "语言"],
    network: ["网络", "网络"],
    device: ["设备", "设备"],
    browser: ["浏览器", "浏览器"],
    os: ["系统", "系统"],
    app: ["应用", "应用"],
    bot: ["机器人", "哪些机器人"],
    bot_reason: ["判定原因", "判定原因"],
  },
);

/** The network of loopback and private addresses, as the collector stores it. */
export const localNetwork = "Local network";

const chineseBrands = {
  WeChat: "微信",
  WeCom: "企业微信",
  Weibo: "微博",
  Douyin: "抖音",
  Xiaohongshu: "小红书",
  DingTalk: "钉钉",
  Feishu: "飞书",
  Baidu: "百度",
  "Baidu Tieba": "百度贴吧",
  Sogou: "搜狗",
  "360 Search": "360 搜索",
  Zhihu: "知乎",
  Douban: "豆瓣",
  Toutiao: "今日头条",
  Kuaishou: "快手",
  Bilibili: "哔哩哔哩",
  Doubao: "豆包",
  "QQ Mail": "QQ 邮箱",
  "NetEase Mail": "网易邮箱",
};

const useValueWords = messages<{ unknown: string; none: string; values: Names }>(
  {
    unknown: "Unknown",
    none: "None",
    values: {
      source: { "": "Direct" },
      referrer: { "": "Direct" },
      tag: { "": "No tag" },
      app: { "": "Not in an app" },
      trigger: { link: "Link", qr: "QR code" },
      device: { desktop: "Desktop", mobile: "Mobile", tablet: "Tablet", other: "Other" },
      channel: {
        direct: "Direct",
        search: "Search",
        social: "Social",
        video: "Video",
        email: "Email",
        messaging: "Messaging",
        ai: "AI assistants",
        paid: "Paid ads",
        affiliate: "Affiliates",
        qr: "QR codes",
        referral: "Other sites",
      },
      bot: { Unknown: "Unnamed bot" },
      bot_reason: {
        link_preview: "Fetched a preview for a chat or post",
        search_engine: "Crawls for a search engine",
        ai_crawler: "Crawls for an AI service",
        security_scanner: "Scans mail and links for threats",
        monitor: "Checks that the link is up",
        headless_browser: "A browser run by a script",
        http_library: "A script or tool, such as curl",
        declared_bot: "Says that it is a bot",
        not_a_browser: "Does not look like a browser",
        no_agent: "Did not say what it is",
        head_request: "Checked the link without opening it",
        imported: "Marked as a bot in an imported file",
        scanner: "Poses as a browser, as mail scanners do",
        own_traffic: "From your own network",
        marked: "Marked as a bot by a member",
      },
    },
  },
  {
    unknown: "未知",
    none: "无",
    values: {
      source: { "": "直接访问", ...chineseBrands },
      referrer: { "": "直接访问" },
      tag: { "": "无标签" },
      app: { "": "非应用内", ...chineseBrands },
      network: { [localNetwork]: "本地网络" },
      trigger: { link: "链接", qr: "二维码" },
      device: { desktop: "电脑", mobile: "手机", tablet: "平板", other: "其他" },
      channel: {
        direct: "直接访问",
        search: "搜索",
        social: "社交媒体",
        video: "视频",
        email: "邮件",
        messaging: "即时通讯",
        ai: "AI 助手",
        paid: "付费广告",
        affiliate: "联盟推广",
        qr: "二维码",
        referral: "其他网站",
      },
      bot: {
        Unknown: "未具名机器人",
        "Mail scanner": "邮件扫描器",
        "Signed agent": "签名代理",
        "Own traffic": "自有流量",
      },
      bot_reason: {
        link_preview: "为聊天或帖子抓取预览",
        search_engine: "搜索引擎爬虫",
        ai_crawler: "AI 服务爬虫",
        security_scanner: "邮件和链接安全扫描",
        monitor: "可用性监控",
        headless_browser: "由脚本控制的浏览器",
        http_library: "脚本或工具（如 curl）",
        declared_bot: "自称机器人",
        not_a_browser: "不像浏览器",
        no_agent: "未表明身份",
        head_request: "只检查链接而未打开",
        imported: "导入文件中标记为机器人",
        scanner: "伪装成浏览器（如邮件扫描器）",
        own_traffic: "来自自有网络",
        marked: "被成员标记为机器人",
      },
    },
  },
);

/** Returns a function that names a dimension's value in the user's language. A link needs the API's label. */
export function useValueName() {
  const { unknown, none, values } = useValueWords();
  const f = useFormat();
  return (dimension: Dimension, value: string, label = value) => {
    const words = values[dimension];
    // A visitor can send any text, "constructor" too.
    if (words && Object.hasOwn(words, value)) return words[value] ?? value;
    if (value === "") return /^(utm_|variant|rule|bot|folder)/.test(dimension) ? none : unknown;
    switch (dimension) {
      case "country":
        return f.country(value);
      case "language":
        return f.language(value);
      case "region":
      case "city":
        return value.split("/").at(-1) || value;
      case "folder":
        return label;
      case "link":
      case "destination":
        return readable(label);
      default:
        return value;
    }
  };
}
