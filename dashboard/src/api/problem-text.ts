import type { ServerCode } from "./names";

/** The codes that the dashboard gives to failures which the server could not name. */
type OwnCode = "offline" | "bad_gateway" | "import_interrupted";

/** A function keeps the server's detail, where that names a limit or a value. */
type Wording = string | ((detail: string) => string);

/** Does not compile with a code that the server no longer has. */
type Known<Code extends ServerCode> = Code;

/** The codes that keep the server's English: mostly those that only programs meet, or that a page words itself. */
type InEnglish = Known<
  | "bad_signature"
  | "busy"
  | "conversion_deleted"
  | "cross_site"
  | "damaged_archive"
  | "default_domain"
  | "event_too_large"
  | "external_id_taken"
  | "few_in_sync"
  | "few_replicas"
  | "foreign_clicks"
  | "foreign_topic"
  | "geoip_busy"
  | "geoip_download_failed"
  | "invalid_action"
  | "invalid_amount"
  | "invalid_archived"
  | "invalid_as"
  | "invalid_bitlink_id"
  | "invalid_click_id"
  | "invalid_compare"
  | "invalid_compare_from"
  | "invalid_compare_to"
  | "invalid_country"
  | "invalid_currency"
  | "invalid_cursor"
  | "invalid_custom"
  | "invalid_custom_url"
  | "invalid_customer_id"
  | "invalid_date_order"
  | "invalid_days"
  | "invalid_dimension"
  | "invalid_domain"
  | "invalid_encoding"
  | "invalid_filters"
  | "invalid_fix"
  | "invalid_format"
  | "invalid_forward_query"
  | "invalid_from"
  | "invalid_ids"
  | "invalid_if_deleted"
  | "invalid_interval"
  | "invalid_kind"
  | "invalid_language"
  | "invalid_limit"
  | "invalid_created_by"
  | "invalid_link"
  | "invalid_link_id"
  | "invalid_links"
  | "invalid_map"
  | "invalid_max_clicks"
  | "invalid_metric"
  | "invalid_note"
  | "invalid_pass_click_id"
  | "invalid_password"
  | "invalid_potential_bot"
  | "invalid_protected"
  | "invalid_query"
  | "invalid_rate_limit"
  | "invalid_read_only"
  | "invalid_refund_of"
  | "invalid_role"
  | "invalid_search"
  | "invalid_starts_at"
  | "invalid_tag"
  | "invalid_tags"
  | "invalid_taken_down"
  | "invalid_title"
  | "invalid_to"
  | "invalid_traffic"
  | "invalid_unit"
  | "invalid_unit_reference"
  | "invalid_units"
  | "invalid_variant"
  | "invalid_versus"
  | "invalid_visitor"
  | "invalid_worksheet"
  | "invalid_workspace"
  | "newer_archive"
  | "not_empty"
  | "rate_limited"
  | "secret_missing"
  | "too_large"
  | "too_long_for_qr"
  | "too_many_domains"
  | "too_many_hosts"
  | "undeclared_proxy"
  | "unknown_dimension"
  | "unmapped_column"
  | "unreadable_event"
  | "unregistered_domain"
>;

/** A code that is new on the server does not compile until it is here or in InEnglish. */
const chinese: Record<Exclude<ServerCode, InEnglish> | OwnCode, Wording> = {
  wrong_name: "这不是该工作区的名称，因此没有删除任何内容。",
  invalid_reason: "原因最多 500 个字符，且不能包含控制字符。",
  slug_taken: "此短码已被占用。回收站中的链接在永久删除前也会保留短码。",
  own_link: "这是本站的短链接，请改用它的目标网址。",
  blocked_host: "管理员已禁止链接到此网站。",
  taken_down: "此链接已被管理员下架，无法释放它的短码。",
  deleted: "此链接在回收站中，恢复后才能修改。",
  not_deleted: "有链接已被恢复，不在回收站中，因此没有永久删除。",
  test_ended: "此测试已经结束，因此没有做任何修改。",
  invalid_url: (detail) => `无法使用此网址：${detail}`,
  private_address: "这不是公网地址。运维人员可以用 --outbound-allow 允许访问它。",
  too_many_webhooks: "每个工作区最多 20 个 Webhook，请先删除一个。",
  webhook_off: "此 Webhook 已关闭，请先开启。",
  invalid_preview: (detail) => `预览有误：${detail}`,
  invalid_color: "请填写形如 #0a7d55 的颜色。",
  invalid_logo: "标志必须是已上传的图片。",
  invalid_style: "形状必须是方形、圆角或圆点。",
  not_an_image: "此文件不是 PNG、JPEG、GIF 或 WebP 图片。SVG 或 HEIC 请先另存为 PNG 或 JPEG。",
  damaged_image: "图片已损坏、不完整，或是 WebP 动图。请另存为 PNG 或 JPEG 后再试。",
  image_too_large: "图片不能超过 8 MB，像素总数不能超过 4096×4096，单边不能超过 16384。",
  image_missing: "此图片不在本站，或因无人使用已被清除。请重新上传。",
  too_many_images: "工作区的图片已达 500 MB 上限。未被使用的图片会在 7 天后清除。",
  qr_inverted: "许多扫码器无法识别深色背景上的浅色二维码，请对调两种颜色。",
  qr_low_contrast: "两种颜色太接近，无法扫描。请加深码点颜色，或调浅背景色。",
  qr_too_small: (detail) => `图片太小，无法扫描：${detail}`,
  too_many_qr_codes: "一个 ZIP 最多包含 5000 个二维码，请按标签或文件夹缩小范围。",
  limited_link: "不会抓取有点击上限的链接，因为它的目标网址可能只能使用一次。",
  no_preview: "目标网址不是带有标题、描述或图片的网页。",
  fetch_failed: (detail) => `无法读取目标网页：${detail}`,
  invalid_events: "请至少选择一种事件。",
  invalid_expired_url: (detail) => `无法使用此网址：${detail}`,
  invalid_timezone: "无法识别此时区。",
  invalid_fallback_url: (detail) => `无法使用此网址：${detail}`,
  invalid_slug: (detail) => `无法使用此短码：${detail}`,
  invalid_rates: (detail) => `汇率有误：${detail}`,
  invalid_rules: (detail) => `规则有误：${detail}`,
  invalid_variants: (detail) => `A/B 测试有误：${detail}`,
  invalid_expires_at: "结束时间必须晚于开始时间，且在 1970 年之后。",
  invalid_redirect_status:
    "浏览器会记住永久跳转，因此它不能与密码、规则、A/B 测试、点击上限或结束时间同时使用。请选择 302 或 307。",
  unreadable_file: (detail) => `无法读取此文件：${detail}`,
  file_too_large: (detail) => `文件超出限制：${detail}`,
  unreadable_row: "此行的引号或分隔符有误，请核对各单元格。",
  invalid_created_at: "无法识别创建时间，请写成 2025-01-31 或 2025-01-31 14:30。",
  invalid_time: "时间缺失、无法识别或晚于现在，请写成 2025-01-31 14:30。",
  invalid_clicks: "点击数必须是不小于 0 的整数。",
  no_link: "找不到此点击对应的链接，请先导入链接。",
  before_retention: "此点击早于数据保留期限，不会保存。",
  no_address: "无法识别 IP 地址，此点击不计入访客数。",
  needs_password: "此链接原有密码，但文件中不含密码。设置新密码前它将保持锁定。",
  cell_left_out: (detail) =>
    `${/^The text in (.*) is not JSON/.exec(detail)?.[1] ?? "某一列"} 中的文本不是导出格式的 JSON，因此未导入。`,
  unknown_creator: "此创建者不是任何成员的邮箱地址，因此其链接都将记为由导入者创建。",
  not_protected: "已存在的链接没有密码。",
  shared_link: "前面有一行的网址和设置与此行相同，因此共用一个链接。如需各自的链接，请开启“每行一个链接”。",
  extra_separator: "此文件各行的分隔符比表头多，请确认含分隔符的文本没有被拆开。",
  settings_ignored: (detail) =>
    `此链接已存在，不会采用此行的 ${/this row's (.*)\. Edit/.exec(detail)?.[1] ?? "设置"}。如需更改，请编辑该链接。`,
  balance_added: "此链接原本没有期初点击数，将采用此行的总数。",
  was_taken_down: "此链接曾被管理员下架，因此不会导入。",
  root_link: "此短链接是域名的根地址，没有短码。请在设置中将目标网址设为该域名的根地址跳转，或为此行填写短码。",
  in_bin: "此链接已存在，但在回收站中，恢复后即可使用。",
  inactive: "此链接在原服务中已停用，现已归档，但仍可跳转。",
  import_interrupted: "连接已中断。请重新导入此文件，已导入的内容不会重复。",
  offline: "无法连接到服务器，请检查网络后重试。",
  invalid_tz: (detail) => `时区无效：${detail}`,
  invalid_range: "日期范围为空：开始时间必须早于结束时间。",
  too_many_buckets: "此范围内的时间段过多，请缩短范围或选择更粗的时间粒度。",
  query_too_slow: "查询耗时过长，已被中止。请缩短日期范围或减少链接。",
  invalid_rank: "此维度的值太多，无法按变化排序。请添加筛选条件或缩短日期范围。",
  invalid_date: "日期无效，年份须在 1970 至 2199 之间。",
  invalid_text: "备注须为一行文字，最多 500 个字符。",
  name_taken: "此名称已被使用。",
  folder_not_empty: "此文件夹中还有链接。请先移走或永久删除它们，包括已归档和回收站中的链接。",
  invalid_folder: (detail) => `无法使用此文件夹：${detail}`,
  invalid_folder_id: "此文件夹不存在，可能已被删除。",
  invalid_folder_limited: "“文件夹是否受限”只能填写 true 或 false。",
  invalid_members: "所选的成员或 API 密钥已不在此工作区中。",
  invalid_external_id: "外部 ID 必须是一行文字，且不超过 255 个字符。",
  invalid_aliases: (detail) => `别名有误：${detail}`,
  invalid_files: (detail) => `验证文件有误：${detail}`,
  invalid_forward_path: "要转发路径，短码和每个别名最多只能有 4 段（以斜杠分隔）。",
  invalid_open_app: (detail) => `App 设置有误：${detail}`,
  invalid_metadata: "元数据必须是不超过 2,048 字节的 JSON 对象。",
  invalid_utm: "模板至少需要一个 UTM 值，每个值为一行，且不超过 200 个字符。",
  view_name_taken: "已有同名的视图。",
  too_many_views: "已达到每个工作区 200 个视图的上限，请先删除一些。",
  note_exists: "这一天已有相同的备注。",
  invalid_event: "事件筛选条件无效。事件只筛选转化，不筛选点击，标记点击前请先移除它。",
  too_many_notes: "已达到每个工作区 5,000 条备注的上限，请先删除一些。",
  nothing_to_mark: "没有符合条件的点击可供标记。",
  mark_too_large: "一个标记最多涵盖 1,000,000 次点击，请缩短日期范围。",
  too_many_marks: "已达到每个工作区 1,000 个标记的上限，请先撤销一些。",
  bad_gateway: "服务器暂时无法响应，请稍后重试。",
  click_store_unavailable: "点击数据库暂时无法使用。链接仍可跳转，新的点击正在排队，处理方法见服务器日志。",
  store_unavailable: "数据库没有响应，请稍后重试。",
  out_of_memory: "此查询所需的内存超出了点击数据库的可用内存，请缩短日期范围。",
  disk_full: "服务器磁盘已满，请联系管理员释放空间后重试。",
  internal: "服务器出错，原因已写入日志。",
  unauthenticated: "登录已失效，或此链接已被撤销。",
  wrong_credentials: "邮箱或密码不正确。",
  too_many_attempts: "密码错误次数过多，请一分钟后重试。",
  wrong_password: "密码不正确。",
  code_required: "请输入验证器应用中的验证码，或一个恢复码。",
  wrong_code: "验证码不正确或已被使用。请输入应用中的下一个验证码，或一个恢复码。",
  invalid_code: "验证码不正确或已被使用。请等待下一个验证码，并确认手机时间准确。",
  too_many_codes: "验证码错误次数过多，请五分钟后重试。",
  two_factor_required: "你所在的工作区要求两步验证，请先为账户开启。",
  two_factor_off: "请先为你自己的账户开启两步验证。",
  two_factor_kept: "你所在的工作区要求两步验证，因此不能关闭。",
  own_two_factor: "请在“账户”中关闭你自己的两步验证。",
  no_pending_totp: "当前没有正在设置的验证器应用，请重新开始。",
  sign_in_again: "此操作需要最近的登录。请退出并重新登录，然后在 10 分钟内重试。",
  passwords_off: "此处已停用密码，请使用单点登录。",
  would_lock_out: "请先将你自己的账户关联到单点登录，否则你将无法再次登录。",
  only_way_in: "单点登录是你唯一的登录方式，因此不能解除关联。",
  no_mail: "此 Hoptrail 不发送邮件。管理员可通过 --smtp 和 --mail-from 开启。",
  mail_failed: (detail) => `测试邮件未能发送：${detail.replace("The test was not sent: ", "")}`,
  invalid_emails: (detail) => `请输入最多 50 个有效的邮箱地址。${/^".*"/.exec(detail)?.[0] ?? ""}`,
  invalid_chat_id: "此群聊不存在、已关闭，或无权接收该视图涉及的受限文件夹。",
  invalid_every: "请选择每天、每周或每月。",
  invalid_hour: "小时须在 0 到 23 之间。",
  invalid_view_id: "此视图涉及受限文件夹，而任何持有报告地址的人都能查看报告。",
  no_receiver: "此报告没有接收者。请添加邮箱地址或群聊，或添加订阅报告事件的 Webhook。",
  not_counted_yet: "该时段仍有点击尚未统计，请稍后重试。",
  report_locked: "此报告需要密码。",
  schedule_changed: "此报告刚刚被发送或修改，请再保存一次。",
  scheduler_gone: "设置此报告的人已无权发送。重新保存即可由你接管。",
  asked_too_often: "请求过于频繁，请稍后重试。",
  key_expired: "此 API 密钥已过期。",
  invalid_mail_domain: "请输入邮箱地址中 @ 之后的部分，例如 example.com。最多 1,000 个。",
  invalid_workspace_id: "请选择你拥有的工作区。",
  invalid_reset: "邀请和重置链接只能提供一个。",
  identity_taken: "此身份已关联到另一个账户。",
  not_admitted: "你在此处还没有账户，请索取邀请。",
  oidc_off: "尚未设置单点登录。",
  oidc_unavailable: "无法连接身份提供方，或其配置有误。原因见服务器日志。",
  oidc_expired: "此次登录已过期，或是在另一个浏览器中发起的。请重新开始。",
  oidc_denied: "登录已取消，或身份提供方未允许。",
  oidc_refused: "无法接受身份提供方的应答。原因见服务器日志。",
  oidc_no_email: "身份提供方未提供你的邮箱地址，而创建账户需要邮箱。",
  wrong_setup_token: "此初始化链接无效。请打开 Hoptrail 启动时输出的链接。",
  already_set_up: "此实例已有所有者，请直接登录。",
  invalid_email: "请输入有效的邮箱地址，例如 name@example.com。",
  email_taken: "此邮箱已有账户，请直接登录。",
  invalid_current_password: "当前密码不正确。",
  already_member: "你已是此工作区的成员。",
  last_owner: "工作区必须有所有者，请先将其他成员设为所有者。",
  last_admin: "实例必须有管理员，请先将其他用户设为管理员。",
  limit_reached: (detail) => `已达到每个工作区 ${/\d+/.exec(detail)?.[0] ?? "1,000"} 个的上限，请先删除或撤销一个。`,
  too_many_integrations: "每个工作区最多 20 个集成，请先移除一个。",
  invalid_secret: "请粘贴 Webhook 的签名密钥（Stripe 的以 whsec_ 开头），而不是 API 密钥。其中不能有空格。",
  domain_proven: "另一个工作区已验证此域名。只要它的 TXT 记录还在，域名就归它所有。",
  domain_unproven: "DNS 中还没有这条 TXT 记录。新记录可能需要几分钟才会生效。",
  dns_failed: "DNS 没有应答，请稍后重试。",
  too_many_checks: "检查域名过于频繁，请稍后重试。",
  dashboard_host: "这是控制台的地址，短链接无法在此域名下访问。请换一个域名。",
  domain_taken: "此域名已被注册。",
  invalid_host: "请输入有效的域名，例如 go.example.com。",
  domain_in_use: "此域名下仍有链接。请先迁移或永久删除它们，包括回收站中的链接。",
  invalid_name: "请输入名称，不超过 100 个字符。",
  invalid_excluded_networks: (detail) => `请填写最多 100 个 IP 地址或网段，网段不能大于 /8：${detail}`,
  invalid_root_url: (detail) => `无法使用此网址：${detail}`,
  invalid_not_found_url: (detail) => `无法使用此网址：${detail}`,
  not_found: "找不到此项，它可能已被删除。",
  forbidden: "你没有执行此操作的权限。",
  invalid_request: (detail) => `请求有误：${detail}`,
};

/** A problem's Chinese wording, if it has one. */
export function inChinese(code: string) {
  return (chinese as Partial<Record<string, Wording>>)[code];
}
