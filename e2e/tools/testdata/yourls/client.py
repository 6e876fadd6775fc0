"""Uses the yourls package as its manual shows, and prints what it gets."""

import sys

from yourls import YOURLSClient, YOURLSHTTPError, YOURLSNoLoopError, YOURLSNoURLError

address, key = sys.argv[1:]
client = YOURLSClient(address, signature=key)

made = client.shorten("https://example.com/a?b=c&d=e+f", keyword="menu", title="春节 menu")
print(made.shorturl, made.url, made.title, made.keyword)
print(client.expand("menu"), client.expand(client.shorten("https://example.com/b").shorturl))
old = client.url_stats("old")
print(old.clicks, old.date)
links, totals = client.stats("top", limit=2)
print(len(links), links[0].url, totals.total_links, client.db_stats().total_clicks)

for expected, call in [
    (YOURLSNoLoopError, lambda: client.shorten(made.shorturl)),
    (YOURLSNoURLError, lambda: client.shorten("")),
    (YOURLSHTTPError, lambda: client.shorten("https://example.com/c", keyword="menu")),
    (YOURLSHTTPError, lambda: client.expand("missing")),
    (YOURLSHTTPError, lambda: YOURLSClient(address, signature="wrong").db_stats()),
]:
    try:
        call()
    except expected as error:
        print(type(error).__name__, error.response.status_code)
