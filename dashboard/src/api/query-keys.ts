const links = "links";
const stats = "stats";
const members = "members";
const reports = "reports";
const admin = "admin";

/**
 * The key of every cached answer. Invalidating a key also reloads the keys that start with it, so an answer is filed
 * under what makes it stale: a change to any link reloads all of `links`.
 */
export const queryKeys = {
  me: ["me"],
  workspace: ["workspace"],
  instance: ["instance"],
  geoip: ["geoip"],
  openapi: ["openapi"],
  auditLog: (of: string, filter: object) => ["audit", of, filter],
  apiKeys: ["keys"],
  webhooks: ["webhooks"],
  alerts: ["alerts"],
  deliveries: (webhook: string, state?: string) => ["webhooks", webhook, state],
  reportChats: ["webhooks", "report-chats"],
  deliveryEvent: (message: string) => ["delivery-event", message],
  importReview: (form: string, options: object) => ["import", form, options],
  integrations: ["integrations"],
  integrationEvents: (id: string, outcome?: string) => ["integration-events", id, outcome],
  reset: (token: string) => ["reset", token],
  security: ["security"],
  sessions: ["security", "sessions"],
  subscription: (token: string) => ["subscription", token],
  invitation: (token: string) => ["invitation", token],

  links: [links],
  linkLists: [links, "list"],
  linkList: (view: object) => [links, "list", view],
  linkCount: (view: object) => [links, "list", "count", view],
  linkJumps: (search: string) => [links, "list", "jumps", search],
  brokenLinks: (shelf?: string) => [links, "broken", shelf],
  linkChoices: (search: string) => [links, "choices", search],
  link: (id: string) => [links, "one", id],
  linkHistory: (id: string) => [links, "history", id],
  linkVariants: (id: string, test?: number) => [links, "variants", id, test],
  linkTrial: (id: string, visitor: unknown) => [links, "trial", id, visitor],
  inspectedLink: (address: string) => [links, "inspected", address],
  tags: [links, "tags"],
  tagCounts: [links, "tag-counts"],
  folders: [links, "folders"],
  creators: [members, "creators"],
  brand: ["brand"],
  qrDesign: ["qr-design"],
  qrSample: (design: object) => ["qr-sample", design],
  utmTemplates: ["utm-templates"],
  domains: [links, "domains"],
  domainStatuses: [links, "domain-statuses"],

  trends: (clicksByLink: unknown[]) => ["trends", clicksByLink],
  firstClicks: (link?: string) => ["first-clicks", link],
  knownRegions: ["known-regions"],

  allStats: [stats],
  stats: (route: string, query: object) => [stats, route, query],
  statsStatus: [stats, "status"],
  linkName: (id: string) => [stats, "link-name", id],
  savedViews: ["saved-views"],
  notes: ["notes"],
  notesOf: (query: object) => ["notes", query],
  code: (name: string) => ["code", name],
  atlas: (url: string) => ["atlas", url],

  members: [members],
  invitations: [members, "invitations"],

  reports: [reports],
  reportsOf: (link?: string, tag?: string) => [reports, "of", link, tag],
  scheduledReports: [reports, "scheduled"],
  /** The shared report that this page shows. */
  openReport: ["report"],

  usage: [admin, "usage"],
  pipeline: [admin, "pipeline"],
  retention: [admin, "retention"],
  users: [admin, "users"],
  mail: [admin, "mail"],
  signInPolicy: [admin, "sign-in"],
  blockedHosts: [admin, "blocked hosts"],
} as const;
