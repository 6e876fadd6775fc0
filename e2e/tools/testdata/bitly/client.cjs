// Uses the bitly package as its manual shows, and prints what it gets.
const https = require("node:https");
const { BitlyClient } = require("bitly");

const [port, key] = process.argv.slice(2);
// The client can name no port, so Node's agent supplies the proxy's, and keeps every connection on loopback.
https.globalAgent = new https.Agent({ host: "127.0.0.1", port: Number(port) });
const connect = (token) => new BitlyClient(token, { apiUrl: "127.0.0.1" });
const refusal = (call) =>
  call.then(
    () => "accepted",
    (error) => error.message,
  );

async function main() {
  const bitly = connect(key);
  const made = await bitly.shorten("https://example.com/a?b=c&d=e+f");
  console.log((await bitly.expand(made.link)).long_url, (await bitly.info(made.id)).link === made.link);
  const titled = await bitly.bitlyRequest("bitlinks", {
    long_url: "https://example.com/b",
    title: "春节",
    tags: ["x"],
  });
  console.log(titled.title, titled.tags[0]);
  const { link_clicks } = await bitly.clicks("counted");
  console.log(
    link_clicks.reduce((sum, day) => sum + day.clicks, 0),
    (await bitly.clicks("counted", "day", 7)).link_clicks.length,
  );
  console.log(JSON.stringify([(await bitly.countries("counted")).metrics, (await bitly.referrers("counted")).metrics]));
  console.log(
    await refusal(bitly.shorten(made.link)),
    await refusal(bitly.expand("missing")),
    await refusal(connect("wrong").shorten("https://example.com/")),
  );
}

main();
