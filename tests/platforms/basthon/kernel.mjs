// Basthon's Python kernel on Pyodide, with this script in place of the web page.
// Usage: node kernel.mjs INSTALLATION FILE...
// Each line in is a cell's text, as JSON. Each line out is its outputs and its CPU seconds.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import readline from "node:readline";

const [installation, ...attached] = process.argv.slice(2);
const modules = path.join(installation, "node_modules");
const root = path.join(modules, "@basthon/kernel-python3/lib/dist");
const plain = { create_proxies: false, dict_converter: Object.fromEntries };
let outputs = [];

function stream(name, text) {
  if (outputs.at(-1)?.name === name) outputs.at(-1).text += text;
  else outputs.push({ output_type: "stream", name, text });
}

globalThis.self = globalThis;
globalThis.basthon = {
  version: () => "",
  basthonRoot: () => root,
  basthonModulesRoot: () => path.join(root, "modules"),
  // The harder of Basthon's two modes: it rewrites the calls to input() and sleep().
  syncCommSupport: () => false,
  display: (data) => outputs.push({ output_type: "display_data", data, metadata: {} }),
};
// Standard output carries the answers, and nothing else.
console.log = console.error;

const { loadPyodide } = createRequire(import.meta.url)(path.join(modules, "pyodide"));
const pyodide = await loadPyodide({ lockFileURL: path.join(root, "pyodide-lock.json") });
globalThis.pyodide = pyodide;

// Keep to the packages that Basthon ships: Pyodide would fetch any other from the web.
const { lockfile_packages: packages, _import_name_to_package_name: providers } = pyodide._api;
for (const [name, entry] of Object.entries(packages)) {
  if (entry.file_name.includes("{basthonRoot}")) {
    entry.file_name = entry.file_name.replace("{basthonRoot}", root);
  } else {
    delete packages[name];
  }
}
for (const [module, name] of providers) if (!(name in packages)) providers.delete(module);

await pyodide.loadPackage("basthon");
const kernel = pyodide.pyimport("basthon").__kernel__;
kernel.start();
for (const file of attached) {
  const content = new Uint8Array(fs.readFileSync(file));
  await (file.endsWith(".py") ? kernel.put_module : kernel.put_file)(path.basename(file), content);
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  outputs = [];
  const start = process.cpuUsage();
  const [out, err] = ["stdout", "stderr"].map((name) => (text) => stream(name, text));
  const answer = await kernel.eval(JSON.parse(line), out, err, {});
  if (typeof answer === "string") {
    stream("stderr", answer);
  } else {
    const [data, execution_count] = answer.toJs(plain);
    if (data) outputs.push({ output_type: "execute_result", data, execution_count, metadata: {} });
  }
  const { user, system } = process.cpuUsage(start);
  const error = typeof answer === "string" ? answer : null;
  process.stdout.write(JSON.stringify({ outputs, error, seconds: (user + system) / 1e6 }) + "\n");
}
