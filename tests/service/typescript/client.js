// Usage: node client.js URL PROTOCOL QUESTION. Calls the tools with the official client, which checks each result
// against its schema, and prints what it got.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, protocol, question] = process.argv.slice(2);
const options = protocol === "2026-07-28" ? { versionNegotiation: { mode: { pin: protocol } } } : {};
const client = new Client({ name: "ask-okf-tests", version: "1" }, options);
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
await client.listTools();
const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;

const manifest = await call("ask_okf_manifest", { question });
const replay = { ...manifest.replay, question, context_id: manifest.context_id };
let whole = "";
for (let offset = 0; offset !== null; ) {
  if (offset !== whole.length) throw new Error("Offsets are not in UTF-16 units.");
  const part = await call("read_okf_evidence", { ...replay, section: "package", offset, delivery_bytes: 8192 });
  whole += part.data;
  offset = part.next_offset;
}
const { results } = await call("search", { query: question });
const refusal = await client.callTool({ name: "ask_okf", arguments: { ...replay, question: "another" } });
const got = {
  protocol: client.getNegotiatedProtocolVersion(),
  whole,
  package: await call("ask_okf", replay),
  brief: await call("ask_okf_brief", replay),
  fetched: await call("fetch", { id: results[0].id }),
  refused: refusal.isError,
};
console.log(JSON.stringify(got));
await client.close();
