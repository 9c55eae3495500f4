const fs = require("fs");
const path = require("path");
const { CACHES, GITHUB_OUTPUT, INPUT_KEY, INPUT_PATH, "INPUT_RESTORE-KEYS": prefixes } = process.env;

const newestFirst = fs.readdirSync(CACHES).sort().reverse();
const wanted = [INPUT_KEY, ...(prefixes ?? "").split("\n").filter(Boolean)];
const key = wanted.flatMap((prefix) => newestFirst.filter((name) => name.startsWith(prefix)))[0];
if (key) {
  fs.cpSync(path.join(CACHES, key), path.dirname(INPUT_PATH), { recursive: true });
  console.log(`Restored ${key}`);
}
fs.appendFileSync(GITHUB_OUTPUT, `cache-primary-key=${INPUT_KEY}\ncache-hit=${key === INPUT_KEY}\n`);
