import { Link, Navigate, useNavigate, useParams } from "@tanstack/react-router";
import {
  Activity,
  Bell,
  Building2,
  CalendarClock,
  CircleUser,
  Database,
  EyeOff,
  Globe,
  KeyRound,
  LogIn,
  Mail as MailIcon,
  ScrollText,
  Palette,
  Share2,
  ShieldBan,
  ShoppingBag,
  UserCog,
  Users,
  Webhook,
} from "lucide-react";
import { useSession } from "@/app/session";
import { BrandSettings } from "@/brand/settings";
import { messages } from "@/i18n/language";
import { Select } from "@/ui/field";
import { Page } from "@/ui/page";
import { Account } from "./account";
import { Data } from "./admin/data";
import { Mail } from "./admin/mail";
import { Moderation } from "./admin/moderation";
import { Overview } from "./admin/overview";
import { SignInPolicy } from "./admin/sign-in";
import { AllUsers } from "./admin/users";
import { InstanceLog, WorkspaceLog } from "./audit";
import { Alerts } from "./alerts/page";
import { Domains } from "./domains";
import { Keys } from "./keys";
import { Members } from "./members";
import { Privacy } from "./privacy";
import { Reports } from "./reports";
import { Sales } from "./sales";
import { ScheduledReports } from "./scheduled";
import { Webhooks } from "./webhooks/page";
import { Workspace } from "./workspace";

const useText = messages(
  {
    title: "Settings",
    groups: {
      workspace: "Workspace",
      reports: "Reports",
      connections: "Connections",
      personal: "Personal",
      instance: "Instance",
    },
    sections: {
      workspace: "General",
      members: "Members",
      domains: "Domains",
      brand: "Brand",
      reports: "Shared reports",
      scheduled: "Scheduled reports",
      sales: "Track sales",
      keys: "API keys",
      webhooks: "Webhooks",
      alerts: "Alerts",
      audit: "Audit log",
      "instance-log": "Instance log",
      privacy: "Visitor privacy",
      account: "Account",
      instance: "Volume and health",
      users: "Users",
      "sign-in": "Sign-in",
      mail: "Mail",
      moderation: "Moderation",
      data: "Data and backup",
    },
  },
  {
    title: "设置",
    groups: { workspace: "工作区", reports: "报告", connections: "集成", personal: "个人", instance: "实例" },
    sections: {
      workspace: "常规",
      members: "成员",
      domains: "域名",
      brand: "品牌",
      reports: "共享报告",
      scheduled: "定时报告",
      sales: "跟踪销售",
      keys: "API 密钥",
      webhooks: "Webhook",
      alerts: "提醒",
      audit: "审计日志",
      "instance-log": "实例日志",
      privacy: "访客隐私",
      account: "账户",
      instance: "用量与运行状况",
      users: "用户",
      "sign-in": "登录方式",
      mail: "邮件",
      moderation: "链接治理",
      data: "数据与备份",
    },
  },
);

const sections = [
  { id: "workspace", group: "workspace", needs: "member", icon: Building2, Content: Workspace },
  { id: "members", group: "workspace", needs: "member", icon: Users, Content: Members },
  { id: "domains", group: "workspace", needs: "member", icon: Globe, Content: Domains },
  { id: "brand", group: "workspace", needs: "member", icon: Palette, Content: BrandSettings },
  { id: "privacy", group: "workspace", needs: "member", icon: EyeOff, Content: Privacy },
  { id: "audit", group: "workspace", needs: "owner", icon: ScrollText, Content: WorkspaceLog },
  { id: "reports", group: "reports", needs: "editor", icon: Share2, Content: Reports },
  { id: "scheduled", group: "reports", needs: "editor", icon: CalendarClock, Content: ScheduledReports },
  { id: "alerts", group: "reports", needs: "member", icon: Bell, Content: Alerts },
  { id: "keys", group: "connections", needs: "owner", icon: KeyRound, Content: Keys },
  { id: "webhooks", group: "connections", needs: "owner", icon: Webhook, Content: Webhooks },
  { id: "sales", group: "connections", needs: "owner", icon: ShoppingBag, Content: Sales },
  { id: "account", group: "personal", needs: "member", icon: CircleUser, Content: Account },
  { id: "instance", group: "instance", needs: "admin", icon: Activity, Content: Overview },
  { id: "users", group: "instance", needs: "admin", icon: UserCog, Content: AllUsers },
  { id: "sign-in", group: "instance", needs: "admin", icon: LogIn, Content: SignInPolicy },
  { id: "mail", group: "instance", needs: "admin", icon: MailIcon, Content: Mail },
  { id: "moderation", group: "instance", needs: "admin", icon: ShieldBan, Content: Moderation },
  { id: "data", group: "instance", needs: "admin", icon: Database, Content: Data },
  { id: "instance-log", group: "instance", needs: "admin", icon: ScrollText, Content: InstanceLog },
] as const;

/** The list of the sections that the user may open, beside the open one. */
export function SettingsLayout() {
  const t = useText();
  const navigate = useNavigate();
  const { user, canEdit, isOwner } = useSession();
  const { section } = useParams({ strict: false });
  const rights = { member: true, editor: canEdit, owner: isOwner, admin: user.admin };
  const allowed = sections.filter(({ needs }) => rights[needs]);
  const groups = [...new Set(allowed.map(({ group }) => group))].map((id) => ({
    label: t.groups[id],
    items: allowed.filter(({ group }) => group === id),
  }));
  const open = allowed.find(({ id }) => id === section);
  if (!open) return section ? <Navigate to="/settings" replace /> : null;
  return (
    <Page title={t.title}>
      <div className="flex gap-x-8 gap-y-5 max-lg:flex-col lg:items-start">
        <Select
          aria-label={t.title}
          className="lg:hidden"
          value={open.id}
          onChange={(event) => void navigate({ to: "/settings/$section", params: { section: event.target.value } })}
        >
          {groups.map(({ label, items }) => (
            <optgroup key={label} label={label}>
              {items.map(({ id }) => (
                <option key={id} value={id}>
                  {t.sections[id]}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
        <nav aria-label={t.title} className="-ml-2.5 flex w-48 shrink-0 flex-col gap-4 max-lg:hidden">
          {groups.map(({ label, items }) => (
            <div key={label} role="group" aria-label={label} className="flex flex-col gap-0.5">
              <p className="px-2.5 pb-1 text-xs text-muted">{label}</p>
              {items.map(({ id, icon: Icon }) => (
                <Link
                  key={id}
                  to="/settings/$section"
                  params={{ section: id }}
                  className="flex h-8 items-center gap-2.5 rounded-lg px-2.5 text-[13px] font-medium text-muted transition-colors hover:bg-subtle hover:text-ink aria-[current=page]:bg-subtle aria-[current=page]:text-ink"
                >
                  <Icon />
                  {t.sections[id]}
                </Link>
              ))}
            </div>
          ))}
        </nav>
        <div className="flex min-w-0 grow flex-col gap-5">
          <open.Content />
        </div>
      </div>
    </Page>
  );
}
