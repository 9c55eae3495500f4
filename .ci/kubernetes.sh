# shellcheck shell=bash
# A real kube-apiserver on loopback. It needs the functions of servers.sh.

# start_kubernetes DIR runs etcd and the API server, with no controller or node.
start_kubernetes() {
  local dir=$1 etcd peer port token
  mkdir -p "$dir"
  etcd=http://127.0.0.1:$(free_port) peer=http://127.0.0.1:$(free_port) port=$(free_port)
  etcd --data-dir "$dir/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" --listen-peer-urls "$peer" \
    --initial-advertise-peer-urls "$peer" --initial-cluster "default=$peer" </dev/null >"$dir/log" 2>&1 &
  server_pids+=($!)
  await_server "$dir/log" "$etcd/health"

  token=$(openssl rand -hex 16)
  echo "$token,test,1,system:masters" >"$dir/tokens.csv"
  openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=bumper-test \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$dir/key.pem" -out "$dir/cert.pem" 2>>"$dir/log"
  # The watch cache needs a later etcd than conda-forge has.
  kube-apiserver --etcd-servers "$etcd" --watch-cache=false --bind-address 127.0.0.1 --secure-port "$port" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
    --tls-cert-file "$dir/cert.pem" --tls-private-key-file "$dir/key.pem" --token-auth-file "$dir/tokens.csv" \
    --service-account-issuer "https://127.0.0.1:$port" --service-account-key-file "$dir/key.pem" \
    --service-account-signing-key-file "$dir/key.pem" </dev/null >>"$dir/log" 2>&1 &
  server_pids+=($!)
  echo "Authorization: Bearer $token" >"$dir/header"
  await_server "$dir/log" --cacert "$dir/cert.pem" --header "@$dir/header" "https://127.0.0.1:$port/readyz"
  export BUMPER_TEST_KUBERNETES_URL=https://127.0.0.1:$port BUMPER_TEST_KUBERNETES_CA=$dir/cert.pem BUMPER_TEST_KUBERNETES_TOKEN=$token
}
