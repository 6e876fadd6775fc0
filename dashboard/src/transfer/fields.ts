import { messages } from "@/i18n/language";
import { utmKeys } from "@/links/utm";

/** The fields that people map by hand. Those that only an export has are offered when the file has them. */
export const fieldsOf = {
  links: [
    ..."url slug short_url custom_url domain title tags created_at clicks archived status starts_at expires_at expired_url max_clicks password".split(
      " ",
    ),
    ...utmKeys,
  ],
  clicks: [
    ..."time slug short_url domain ip user_agent referrer country region city language destination potential_bot".split(
      " ",
    ),
    ...utmKeys,
  ],
};

const useNames = messages<Record<string, string>>(
  {
    url: "Destination URL",
    slug: "Slug",
    short_url: "Short link",
    custom_url: "More short links",
    domain: "Domain",
    title: "Title",
    tags: "Tags",
    created_at: "Date created",
    clicks: "Clicks so far",
    archived: "Archived",
    status: "Status",
    starts_at: "Start time",
    expires_at: "End time",
    expired_url: "Fallback URL",
    max_clicks: "Click limit",
    password: "Password",
    protected: "Has a password",
    forward_query: "Forward the query",
    redirect_status: "Redirect status",
    pass_click_id: "Pass a click id",
    rules: "Rules",
    variants: "A/B variants",
    custom: "Slug is custom",
    former_domain: "Former domain",
    time: "Time",
    ip: "IP address",
    user_agent: "User agent",
    referrer: "Referrer",
    country: "Country",
    region: "Region",
    city: "City",
    language: "Language",
    destination: "Destination URL",
    potential_bot: "Is a bot",
    type: "Type of visit",
    id: "Click id",
    visitor: "Visitor",
  },
  {
    url: "目标网址",
    slug: "短码",
    short_url: "短链接",
    custom_url: "其他短链接",
    domain: "域名",
    title: "标题",
    tags: "标签",
    created_at: "创建时间",
    clicks: "已有点击数",
    archived: "已归档",
    status: "状态",
    starts_at: "开始时间",
    expires_at: "结束时间",
    expired_url: "过期后网址",
    max_clicks: "点击上限",
    password: "密码",
    protected: "是否有密码",
    forward_query: "转发查询参数",
    redirect_status: "跳转状态码",
    pass_click_id: "传递点击 ID",
    rules: "规则",
    variants: "A/B 版本",
    custom: "是否自定义短码",
    former_domain: "原域名",
    time: "时间",
    ip: "IP 地址",
    user_agent: "用户代理",
    referrer: "来源",
    country: "国家或地区",
    region: "省/州",
    city: "城市",
    language: "语言",
    destination: "目标网址",
    potential_bot: "是否机器人",
    type: "访问类型",
    id: "点击 ID",
    visitor: "访客",
  },
);

/** Returns a function that names a field. A UTM parameter is best known by its own name. */
export function useFieldName() {
  const names = useNames();
  return (field: string) => names[field] ?? field;
}
