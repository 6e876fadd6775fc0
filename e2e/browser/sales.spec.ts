import { createHmac } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./support/hoptrail";
import { agents, expect, expectAccessible, test as base } from "./support/test";

const secret = "whsec_browser";

interface Shop {
  url: string;
  /** The script tag in the head of every page. */
  tag: string;
  /** The hop_id in the cart, or undefined while no page has set one. */
  cart?: string | null;
}

/** A shop on loopback, with a cart as Shopify's. No test follows its links to Stripe. */
const test = base.extend<{ shop: Shop }>({
  shop: async ({}, use) => {
    const shop: Shop = { url: "", tag: "" };
    const server = createServer((request, response) => {
      if (request.url === "/en/cart/update.js") {
        void text(request).then((form) => {
          shop.cart = new URLSearchParams(form).get("attributes[hop_id]");
          response.end("{}");
        });
        return;
      }
      response.setHeader("Content-Type", "text/html; charset=utf-8");
      response.end(`<!doctype html><html lang="en"><title>Shop</title>
        <script>Shopify = { routes: { root: "/en/" } }</script>${shop.tag}
        <a href="/pricing">Pricing</a>
        <a href="https://buy.stripe.com/abc?locale=en">Buy</a>
        <a href="https://buy.stripe.com/own?client_reference_id=user-7">Own reference</a>
        <a href="https://example.com/?from=buy.stripe.com/">Elsewhere</a>
        <stripe-pricing-table></stripe-pricing-table>
        <button onclick="hoptrail('event', 'signup')">Sign up</button>
        <button onclick="hoptrail('consent')">Accept</button>
        <button onclick="hoptrail('consent', false)">Decline</button>`);
    });
    shop.url = `http://${await listen(server)}`;
    await use(shop);
    server.close().closeAllConnections();
  },
});

test.use({ userAgent: agents.windows });

async function sendAsStripe(url: string, id: string, type: string, object: object) {
  const body = JSON.stringify({ id, type, livemode: true, data: { object } });
  const time = Math.floor(Date.now() / 1000);
  const signature = createHmac("sha256", secret).update(`${time}.${body}`).digest("hex");
  return (await fetch(url, { method: "POST", body, headers: { "Stripe-Signature": `t=${time},v1=${signature}` } }))
    .status;
}

test("a click goes through a shop's pages and Stripe to revenue", async ({ page, stranger, hoptrail, shop }) => {
  await page.goto("/settings/sales");
  shop.tag = await page.getByLabel("Script tag").inputValue();
  await page.getByRole("button", { name: "Connect Stripe" }).dblclick();
  const hook = await page.getByLabel("Webhook URL").inputValue();
  await page.getByRole("button", { name: "Paste secret" }).click();
  await page.getByLabel("Signing secret").fill(secret);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByText("Events are refused")).toBeHidden();

  const link = await hoptrail.createLink({ url: shop.url, pass_click_id: true });
  await stranger.goto(link.short_url);
  const id = new URL(stranger.url()).searchParams.get("hop_id") ?? "none";
  shop.cart = undefined;
  await stranger.getByRole("link", { name: "Pricing" }).click();
  await expect(stranger).toHaveURL(`${shop.url}/pricing`);
  const href = (name: string) => stranger.getByRole("link", { name }).getAttribute("href");
  await expect.poll(() => href("Buy")).toBe(`https://buy.stripe.com/abc?locale=en&client_reference_id=${id}`);
  expect(await href("Own reference")).toBe("https://buy.stripe.com/own?client_reference_id=user-7");
  expect(await href("Elsewhere")).toBe("https://example.com/?from=buy.stripe.com/");
  await expect(stranger.locator("stripe-pricing-table")).toHaveAttribute("client-reference-id", id);
  await expect.poll(() => shop.cart).toBe(id);
  await stranger.evaluate(`document.body.insertAdjacentHTML("beforeend", '<a href="/pay" data-hoptrail>Late</a>')`);
  await expect.poll(() => href("Late")).toBe(`${shop.url}/pay?client_reference_id=${id}`);

  for (let load = 0; load < 2; load++) {
    await stranger.reload();
    const reported = stranger.waitForResponse("**/.event");
    await stranger.getByRole("button", { name: "Sign up" }).click();
    expect((await reported).status()).toBe(204);
  }

  const payment = { payment_intent: "pi_1", currency: "eur" };
  const refund = { ...payment, id: "re_1", status: "succeeded", amount: 950 };
  expect(await sendAsStripe(hook, "evt_2", "refund.created", refund)).toBe(200);
  const refundRow = page.getByRole("listitem").filter({ hasText: "re_1" });
  await expect(refundRow).toContainText("Unmatched");
  const client_reference_id = new URL((await href("Buy")) ?? "").searchParams.get("client_reference_id");
  const session = { ...payment, id: "cs_1", mode: "payment", payment_status: "paid", amount_total: 4900 };
  expect(await sendAsStripe(hook, "evt_1", "checkout.session.completed", { ...session, client_reference_id })).toBe(
    200,
  );
  await expect(refundRow).toContainText("Counted-€9.50");
  await page.getByLabel("Outcome").selectOption("Unmatched");
  await expect(page.getByText("No events have this outcome.")).toBeVisible();

  await page.getByRole("button", { name: "Actions for Stripe" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByLabel("Webhook URL")).toBeHidden();

  await hoptrail.counted({ clicks: 1, conversions: 2 });
  await page.goto("/analytics");
  await expect(page.getByText("€39.50").first()).toBeVisible();
});

test("the script stores and sends nothing before consent, and forgets when it is withdrawn", async ({
  page,
  stranger,
  hoptrail,
  shop,
}) => {
  await page.goto("/settings/sales");
  await page.getByRole("switch", { name: "Wait for consent" }).click();
  shop.tag = (await page.getByLabel("Script tag").inputValue()).replace(">", ' data-event="landed">');
  const posts: string[] = [];
  stranger.on("request", (request) => request.method() === "POST" && posts.push(request.url()));
  await stranger.goto((await hoptrail.createLink({ url: shop.url, pass_click_id: true })).short_url);
  const id = new URL(stranger.url()).searchParams.get("hop_id");
  const buy = stranger.getByRole("link", { name: "Buy" });
  const cookies = async () => (await stranger.context().cookies()).map(({ name, value }) => `${name}=${value}`);

  await stranger.getByRole("button", { name: "Sign up" }).click();
  await expect(buy).toHaveAttribute("href", "https://buy.stripe.com/abc?locale=en");
  expect([await cookies(), posts]).toEqual([[], []]);

  await stranger.getByRole("button", { name: "Accept" }).click();
  await expect(buy).toHaveAttribute("href", `https://buy.stripe.com/abc?locale=en&client_reference_id=${id}`);
  expect(await cookies()).toEqual([`hop_id=${id}`]);
  await hoptrail.counted({ conversions: 2 });
  await expect.poll(() => shop.cart).toBe(id);

  await stranger.getByRole("button", { name: "Decline" }).click();
  await expect(buy).toHaveAttribute("href", "https://buy.stripe.com/abc?locale=en");
  expect(await cookies()).toEqual([]);
  await expect.poll(() => shop.cart).toBe("");
});
