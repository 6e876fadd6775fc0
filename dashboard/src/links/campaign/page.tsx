import { useMutation } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { ChartLine } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { ApiError } from "@/api/problem";
import { useSession } from "@/app/session";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, CardHeader, Page } from "@/ui/page";
import { Switch } from "@/ui/switch";
import { readable, refreshLinks, useNewDomain, type ShortLink } from "../api";
import { BackToLinks } from "../back";
import { DomainSelect } from "../domain-select";
import { UrlInput } from "../editor/inputs";
import { FolderField } from "../folders";
import { NextSteps } from "../made";
import { LinkWarnings } from "../warnings";
import { useLinkText } from "../text";
import { useTrackingDefault, useTrackingText } from "../tracking";
import { tidyUtm, withUtm } from "../utm";
import { Channels, useChannelName, type Channel } from "./channels";
import { useCampaignText } from "./text";

interface Made {
  name: string;
  link: ShortLink;
}

/** Makes one link per channel. A channel that is refused stays in the form, to be mended and sent again. */
export function CampaignPage() {
  const t = useCampaignText();
  const words = useLinkText();
  const { canEdit } = useSession();
  const nameOf = useChannelName();
  const { domain, setDomain } = useNewDomain();
  const [url, setUrl] = useState("");
  const [name, setName] = useState("");
  const [folder, setFolder] = useState(useSearch({ from: "/app/links/campaign" }).folder ?? "");
  const [channels, setChannels] = useState<Channel[]>([]);
  const [made, setMade] = useState<Made[]>([]);
  const tracking = useTrackingText();
  const trackByDefault = useTrackingDefault();
  const [track, setTrack] = useState<boolean>();
  const campaign = tidyUtm(name);

  const requestOf = (channel: Channel) => ({
    url: withUtm(url, {
      utm_source: tidyUtm(channel.source),
      utm_medium: tidyUtm(channel.medium),
      utm_campaign: campaign,
      utm_content: tidyUtm(channel.content),
    }),
    domain,
    slug: channel.slug.trim() || undefined,
    title: `${name.trim()} · ${nameOf(channel)}`,
    tags: [campaign],
    folder_id: folder || undefined,
    pass_click_id: track,
    inherit_utm: true,
  });
  const create = useMutation({
    meta: { inline: true },
    mutationFn: (sent: Channel[]) => body(api.POST("/api/v1/links/batch", { body: { links: sent.map(requestOf) } })),
    onSuccess({ items }, sent) {
      const results = sent.map((channel, place) => ({ channel, ...items[place] }));
      const fresh = results.flatMap(({ channel, link }) => (link ? [{ name: nameOf(channel), link }] : []));
      setMade([...new Map([...made, ...fresh].map((each) => [each.link.id, each])).values()]);
      setChannels(
        results.flatMap(({ channel, error }) =>
          error ? [{ ...channel, error: new ApiError(error.status, error.code, error.detail, error.field) }] : [],
        ),
      );
      if (fresh.length > 0) scrollTo({ top: 0 });
      void refreshLinks();
    },
  });

  return (
    <Page title={words.campaign} description={t.intro} above={<BackToLinks />} className="max-w-4xl">
      <div aria-live="polite" className="empty:absolute">
        {made.length > 0 && <Ready made={made} />}
      </div>
      {!canEdit && <Notice>{words.viewer}</Notice>}
      <form
        hidden={!canEdit}
        className="flex flex-col gap-5"
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate(channels);
        }}
      >
        <Card className="grid gap-4 p-4 sm:grid-cols-2">
          <Field label={t.url} className="col-span-full">
            <UrlInput required autoFocus value={url} onChange={setUrl} />
          </Field>
          <Field label={t.name} hint={t.nameHint(campaign)}>
            <Input required pattern=".*\S.*" value={name} onChange={(event) => setName(event.target.value)} />
          </Field>
          <Field label={words.domain}>
            <DomainSelect value={domain} onChange={setDomain} />
          </Field>
          <FolderField value={folder} onChange={setFolder} />
          <div className="col-span-full">
            <Switch
              label={tracking.track}
              hint={tracking.hint}
              checked={track ?? trackByDefault}
              onCheckedChange={setTrack}
            />
          </div>
        </Card>
        {/* The answer replaces the channels, so an edit made while it is awaited would be lost. */}
        <fieldset disabled={create.isPending} className="min-w-0">
          <Channels channels={channels} onChange={setChannels} />
        </fieldset>
        <ErrorNotice error={create.error} />
        <Button
          type="submit"
          variant="primary"
          disabled={channels.length === 0}
          busy={create.isPending}
          className="self-end"
        >
          {t.create(channels.length)}
        </Button>
      </form>
    </Page>
  );
}

function Ready({ made }: { made: Made[] }) {
  const t = useCampaignText();
  const words = useLinkText();
  const actions = (
    <div className="flex gap-1.5">
      <Button asChild size="sm" icon={ChartLine}>
        <Link to="/analytics" search={{ tag: made.at(-1)?.link.tags }}>
          {words.analytics}
        </Link>
      </Button>
      {/* With a tab between them, a spreadsheet takes the name and the link as two columns. */}
      <CopyButton
        size="sm"
        variant="primary"
        text={made.map(({ name, link }) => `${name}\t${link.short_url}`).join("\n")}
      >
        {t.copyAll}
      </CopyButton>
    </div>
  );
  return (
    <Card className="animate-appear border-accent/40">
      <CardHeader title={t.ready(made.length)} actions={actions} />
      <ul className="divide-y">
        {made.map(({ name, link }) => (
          <li key={link.id} className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
            <span className="w-24 truncate font-medium">{name}</span>
            <div className="w-0 grow basis-48">
              <p className="truncate font-semibold">{readable(link.short_url)}</p>
              <p className="truncate text-xs text-muted">{readable(link.url)}</p>
            </div>
            <NextSteps link={link} />
            <LinkWarnings link={link} className="basis-full" />
          </li>
        ))}
      </ul>
    </Card>
  );
}
