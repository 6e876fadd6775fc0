// The script that a shop puts on its pages. It is served without its indentation and its lines of comment, and must
// stay under 2,000 bytes.
(() => {
  const tag = document.currentScript;
  const options = tag.dataset;
  const events = options.event ? [options.event] : [];
  const early = window.hoptrail?.q || [];
  const valid = (text) => /^[\w-]{52}$/.test(text) && text;
  const id =
    valid(new URLSearchParams(location.search).get("hop_id")) ||
    valid(/(?:^|; )hop_id=([^;]*)/.exec(document.cookie)?.[1]);
  let allowed = options.consent != "wait";

  const post = (url, fields) =>
    fetch(url, { method: "POST", body: new URLSearchParams(fields), keepalive: true }).catch(() => {});

  // This gives a checkout the id or takes it back, and leaves alone a reference that the shop has set itself.
  const hand = (old, set) => {
    if (allowed ? !old : old == id) set(allowed ? id : "");
  };

  const mark = () => {
    for (const a of document.querySelectorAll("a[href*='.stripe.com/'],a[href][data-hoptrail]")) {
      if (!/^(buy|book|donate)\.stripe\.com$/.test(a.host) && !("hoptrail" in a.dataset)) continue;
      const url = new URL(a.href);
      const key = "client_reference_id";
      hand(url.searchParams.get(key), (value) => {
        if (value) url.searchParams.set(key, value);
        else url.searchParams.delete(key);
        a.href = url;
      });
    }
    for (const e of document.querySelectorAll("stripe-buy-button,stripe-pricing-table")) {
      const key = "client-reference-id";
      hand(e.getAttribute(key), (value) => e.setAttribute(key, value));
    }
  };

  const keep = () => {
    const value = allowed ? id : "";
    document.cookie =
      `hop_id=${value};path=/;samesite=lax;max-age=${allowed ? 7776000 : 0};domain=${options.domain || ""}`;
    // Shopify makes a new cart after each order, so every page tells it again.
    if (window.Shopify) post((Shopify.routes?.root || "/") + "cart/update.js", { "attributes[hop_id]": value });
    mark();
  };

  const send = () => {
    while (id && allowed && events.length) post(new URL("/.event", tag.src), { hop_id: id, name: events.pop() });
  };

  window.hoptrail = (command, value) => {
    if (command == "event" && value) events.push(value);
    if (command == "consent") {
      allowed = value !== false;
      if (id) keep();
    }
    send();
  };

  if (id) {
    if (allowed) keep();
    new MutationObserver(mark).observe(document, { subtree: true, childList: true, attributeFilter: ["href"] });
  }
  for (const call of early) hoptrail(...call);
  send();
})();
