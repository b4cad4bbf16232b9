// The TypeScript SDK on a pinned run. Needs `npm install` in this folder, and OPENAI_API_KEY. From here:
//
// silo-mcp run --env crm --task TASK-002 -- node --import tsx agent.ts [--stdio]

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";

const url = process.env.SILO_MCP_URL!;
const silo = new Client({ name: "typescript-example", version: "1.0.0" });
await silo.connect(
  process.argv.includes("--stdio")
    ? new StdioClientTransport({ command: "silo-mcp", args: ["serve", "--attach", url] })
    : new StreamableHTTPClientTransport(new URL(url)),
);

const tools = (await silo.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: "function" as const,
  name,
  description,
  parameters: inputSchema,
  strict: false,
}));
const instructions = process.env.SILO_SYSTEM_PROMPT;
const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: process.env.SILO_TASK! }];

const openai = new OpenAI();
while (true) {
  const reply = await openai.responses.create({ model: "gpt-6.1-sol", instructions, input, tools });
  const calls = reply.output.filter((item) => item.type === "function_call");
  if (!calls.length) {
    console.log(reply.output_text);
    break;
  }
  input.push(...reply.output);
  for (const call of calls) {
    const result = await silo.callTool({ name: call.name, arguments: JSON.parse(call.arguments) });
    const output = result.content.map((block) => (block.type === "text" ? block.text : "")).join("");
    input.push({ type: "function_call_output", call_id: call.call_id, output });
  }
}
await silo.close();
