const { execFileSync } = require("child_process");
const env = process.env;

const basic = Buffer.from(`x-access-token:${env.INPUT_TOKEN}`).toString("base64");
const address = `${env.GITHUB_SERVER_URL}/${env.INPUT_REPOSITORY}`;
execFileSync("git", ["clone", "--quiet", "--depth=1", "--branch", env.INPUT_REF, address, env.INPUT_PATH], {
  cwd: env.GITHUB_WORKSPACE,
  env: { ...env, GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraHeader", GIT_CONFIG_VALUE_0: `Authorization: Basic ${basic}` },
});
