# shellcheck shell=bash
# Real servers for the tests, on loopback. Each start function takes a folder for
# the server's data, and exports the variables by which the tests find it.

server_pids=()

stop_servers() {
  local i
  # Last first: the API server does not stop without its etcd.
  for ((i = ${#server_pids[@]} - 1; i >= 0; i--)); do
    kill "${server_pids[i]}" 2>/dev/null || true
    wait "${server_pids[i]}" 2>/dev/null || true
  done
}

# free_port prints a port on which nothing listens.
free_port() {
  node --eval 'const s = require("net").createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close() })'
}

# await_server LOG CURL_ARGUMENT... waits for the server that was started last.
await_server() {
  local log=$1 pid=${server_pids[-1]} deadline=$((SECONDS + 120))
  shift
  while kill -0 "$pid" 2>/dev/null && ((SECONDS < deadline)); do
    if curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$@"; then
      return
    fi
    sleep 0.2
  done
  echo "The server did not start. The end of its log:" >&2
  tail -n 30 "$log" >&2
  return 1
}

# start_distribution runs CNCF Distribution with TLS and basic auth.
start_distribution() {
  local dir=$1 address password
  mkdir -p "$dir"
  address=127.0.0.1:$(free_port)
  password=$(openssl rand -hex 16)
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=bumper-test \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$dir/key.pem" -out "$dir/cert.pem" 2>"$dir/log"
  # Distribution takes only bcrypt, which the system's crypt(3) has.
  perl -e 'print "bot:", crypt($ARGV[0], q($2b$04$) . $ARGV[1]), "\n"' "$password" "$(openssl rand -hex 11)" >"$dir/htpasswd"
  cat >"$dir/config.yml" <<YAML
version: 0.1
storage:
  filesystem: {rootdirectory: "$dir/data"}
http:
  addr: $address
  tls: {certificate: "$dir/cert.pem", key: "$dir/key.pem"}
auth:
  htpasswd: {realm: bumper-test, path: "$dir/htpasswd"}
YAML
  docker-registry serve "$dir/config.yml" </dev/null >>"$dir/log" 2>&1 &
  server_pids+=($!)
  await_server "$dir/log" --cacert "$dir/cert.pem" "https://$address/"
  export BUMPER_TEST_REGISTRY=$address BUMPER_TEST_REGISTRY_CA=$dir/cert.pem BUMPER_TEST_REGISTRY_PASSWORD=$password
}

# start_gitea runs Gitea with the admin "bot" and the user "reviewer".
start_gitea() {
  local dir=$1 port password token
  mkdir -p "$dir/custom/conf"
  port=$(free_port)
  password=$(openssl rand -hex 16)
  cat >"$dir/custom/conf/app.ini" <<INI
RUN_USER = $(id -un)
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true

[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000

[server]
ROOT_URL = http://127.0.0.1:$port/
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
DISABLE_SSH = true
OFFLINE_MODE = true

[security]
INSTALL_LOCK = true

; The rest saves processor time, which bounds the tests, on what they never look at.
[actions]
ENABLED = false

[indexer]
ISSUE_INDEXER_TYPE = db

[log]
LEVEL = Warn

[git.config]
core.fsync = none
maintenance.auto = false
receive.autogc = false

[cron.update_checker]
ENABLED = false
INI
  # Each push starts the program three times as a hook, which GOGC makes cheaper.
  local gitea=(env GOGC=400 HOME="$dir" GITEA_WORK_DIR="$dir" gitea)
  local create=("${gitea[@]}" admin user create --password "$password" --must-change-password=false)
  "${gitea[@]}" migrate >"$dir/log"
  "${create[@]}" --username bot --email bot@example.com --admin >>"$dir/log"
  "${create[@]}" --username reviewer --email reviewer@example.com >>"$dir/log"
  token=$("${gitea[@]}" admin user generate-access-token --username bot --scopes all --raw | tail -n 1)
  "${gitea[@]}" web </dev/null >>"$dir/log" 2>&1 &
  server_pids+=($!)
  await_server "$dir/log" "http://127.0.0.1:$port/api/healthz"
  export BUMPER_TEST_GITEA_URL=http://127.0.0.1:$port BUMPER_TEST_GITEA_TOKEN=$token BUMPER_TEST_GITEA_PASSWORD=$password
}
