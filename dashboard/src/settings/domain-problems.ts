/** The sentences in which the server says what is wrong with a domain. What an authority said stays in its own words. */
const sentences: [english: RegExp, chinese: string][] = [
  [/^The authority's rate limit is reached: /, "已达到证书颁发机构的频率限制。对方的说明："],
  [
    /^The authority refused: /,
    "证书颁发机构拒绝了申请。请检查 DNS 记录，并确认 80 或 443 端口可从公网访问。对方的说明：",
  ],
  [/^The order did not go through: /, "未能向证书颁发机构完成申请。原因："],
  [/^The certificate does not cover (.+)\.$/, "证书不包含 $1。"],
  [/^The certificate expired on (.+)\.$/, "证书已于 $1 过期。"],
  [/^The certificate is not valid before (.+)\.$/, "证书要到 $1 才生效。"],
  [/^The certificate's issuer is not trusted.*/, "证书的颁发者不受信任，或证书链不完整。"],
  [/^The server at (.+) shows no certificate for (.+)\.$/, "$1 上的服务器没有 $2 的证书。"],
  [
    /^The certificate at (.+?) was not looked at: .*/,
    "未检查 $1 的证书，因为它不是公网地址，也不在 --outbound-allow 中。",
  ],
  [/^This machine cannot connect to (.+), to look at the certificate\.$/, "本机无法连接 $1，因此未能检查证书。"],
  [/^DNS gave no answer for (.+?): .*/, "查询 $1 时，DNS 解析器超时或出错。"],
  [/^DNS gave no address for (.+), to compare (.+) with\.$/, "DNS 没有给出 $1 的地址，因此无法与 $2 比较。"],
  [/^DNS has no address for (.+)\.$/, "DNS 中没有 $1 的地址。"],
  [/^(\S+) leads to (.+), and this install is at (.+)\.$/, "$1 解析到 $2，而本实例位于 $3。"],
];

export function problemInChinese(problem: string) {
  const known = sentences.find(([english]) => english.test(problem));
  return known ? problem.replace(...known) : problem;
}
