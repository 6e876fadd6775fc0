import { createSocket } from "node:dgram";
import { once } from "node:events";

const kinds = { A: 1, TXT: 16 };

/** A resolver on loopback that knows only what it is told. */
export async function startDns() {
  const records = new Map<string, Buffer>();
  const socket = createSocket("udp4", (query, from) => {
    const labels = [];
    let at = 12;
    for (let length; (length = query.readUInt8(at)) > 0; at += length + 1) {
      labels.push(query.toString("ascii", at + 1, at + 1 + length));
    }
    const kind = query.readUInt16BE(at + 1);
    const data = records.get(`${labels.join(".")} ${kind}`);
    // The header marks a recursive answer, and counts the question and the record. The record points at the question's name.
    const header = [0x81, 0x80, 0, 1, 0, data ? 1 : 0, 0, 0, 0, 0];
    const record = data ? [0xc0, 12, 0, kind, 0, 1, 0, 0, 0, 0, 0, data.length, ...data] : [];
    const reply = [...query.subarray(0, 2), ...header, ...query.subarray(12, at + 5), ...record];
    socket.send(Buffer.from(reply), from.port, from.address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${socket.address().port}`,
    set(name: string, kind: keyof typeof kinds, value: string) {
      const data = kind === "A" ? value.split(".").map(Number) : [value.length, ...Buffer.from(value)];
      records.set(`${name} ${kinds[kind]}`, Buffer.from(data));
    },
    close: () => socket.close(),
  };
}
