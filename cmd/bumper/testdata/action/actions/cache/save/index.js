const fs = require("fs");
const path = require("path");
const { CACHES, INPUT_KEY, INPUT_PATH } = process.env;

const folder = path.dirname(INPUT_PATH);
const pattern = new RegExp(`^${path.basename(INPUT_PATH).replace("*", ".*")}$`);
fs.mkdirSync(path.join(CACHES, INPUT_KEY)); // fails, as a key cannot be written twice
for (const name of fs.readdirSync(folder).filter((name) => pattern.test(name))) {
  fs.cpSync(path.join(folder, name), path.join(CACHES, INPUT_KEY, name), { recursive: true });
}
