/** A URL that keeps its telling parts when there is no room: the end of its path first, and then that of its query. */
export function Destination({ url }: { url: string }) {
  const [, host = "", path = "", query = ""] = /^([^/?#]*)([^?#]*)(.*)$/s.exec(url) ?? [];
  // Text that runs from the right is cut on its left.
  const end = (text: string, className: string) => (
    <span dir="rtl" className={`truncate ${className}`}>
      <bdi dir="ltr">{text}</bdi>
    </span>
  );
  return (
    <span className="flex min-w-0">
      <span className="sr-only">{url}</span>
      <span aria-hidden className="flex min-w-0">
        <span className={path.length > 1 || query ? "min-w-5 shrink-100 truncate text-muted" : "truncate"}>{host}</span>
        {end(path, "max-w-[calc(100%-1.25rem)] shrink-0")}
        {end(query, "shrink-1000 text-muted")}
      </span>
    </span>
  );
}
