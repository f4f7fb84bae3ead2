// Turns the lines that `prism scenarios` printed into promptfoo's tests and prompts. See docs/tools.md.
const fs = require("node:fs");

const lines = fs.readFileSync("prompts.jsonl", "utf8").split("\n");
const scenarios = lines.filter((line) => line.trim()).map((line) => JSON.parse(line));

// Every other field travels through the results, and tells `prism` what was asked.
exports.tests = () =>
  scenarios.map(({ system, prompt, tools, ...fields }, position) => ({ vars: { position }, metadata: fields }));

exports.prompt = ({ vars }) => {
  const { system, prompt, tools } = scenarios[vars.position];
  const messages = [{ role: "user", content: prompt }];
  if (system) messages.unshift({ role: "system", content: system });
  return { prompt: messages, config: tools ? { tools } : {} };
};
