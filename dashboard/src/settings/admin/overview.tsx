import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";
import { Pipeline } from "./pipeline";

const useText = messages(
  {
    title: "Volume",
    hint: "What this instance holds. Clicks include bots.",
    links: "Links",
    clicks: "Clicks",
    linkStore: "Link storage",
    clickStore: "Click storage",
    workspace: "Workspace",
    members: "Members",
  },
  {
    title: "用量",
    hint: "此实例存储的数据量。点击数包含机器人。",
    links: "链接",
    clicks: "点击",
    linkStore: "链接存储",
    clickStore: "点击存储",
    workspace: "工作区",
    members: "成员",
  },
);

export function Overview() {
  const t = useText();
  const format = useFormat();
  const usage = useQuery({ queryKey: queryKeys.usage, queryFn: () => body(api.GET("/api/v1/admin/usage")) });
  return (
    <>
      <Card>
        <CardHeader title={t.title} description={t.hint} />
        <Loaded query={usage}>
          {(data) => (
            <>
              <dl className="grid grid-cols-2 gap-px border-b bg-line sm:grid-cols-4">
                <Figure label={t.links} value={format.number(data.links)} />
                <Figure label={t.clicks} value={format.number(data.clicks)} />
                <Figure label={t.linkStore} value={format.bytes(data.link_store_bytes)} />
                <Figure label={t.clickStore} value={format.bytes(data.click_store_bytes)} />
              </dl>
              <Table label={t.title}>
                <thead>
                  <tr>
                    <Th>{t.workspace}</Th>
                    <Th numeric className="max-sm:hidden">
                      {t.members}
                    </Th>
                    <Th numeric>{t.links}</Th>
                    <Th numeric>{t.clicks}</Th>
                  </tr>
                </thead>
                <tbody>
                  {data.workspaces.map((workspace) => (
                    <tr key={workspace.id}>
                      <Td title={workspace.name} className="w-1/2 max-w-0 truncate font-medium">
                        {workspace.name}
                      </Td>
                      <Td numeric className="max-sm:hidden">
                        {format.number(workspace.members)}
                      </Td>
                      <Td numeric>{format.number(workspace.links)}</Td>
                      <Td numeric>{format.number(workspace.clicks)}</Td>
                    </tr>
                  ))}
                </tbody>
              </Table>
            </>
          )}
        </Loaded>
      </Card>
      <Pipeline />
    </>
  );
}

function Figure({ label, value }: { label: string; value: string }) {
  return (
    <div className="bg-surface p-4">
      <dt className="text-[13px] text-muted">{label}</dt>
      <dd className="mt-1 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
    </div>
  );
}
