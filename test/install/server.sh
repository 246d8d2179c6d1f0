#!/usr/bin/env bash
# Installs the package outside the checkout, from its tarball and from git, then runs the demo and the server.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
export JOBS=max

check() {
  local name=$1 source=$2
  mkdir "$scratch/$name"
  cd "$scratch/$name"
  echo '{ "private": true, "allowScripts": { "sqlite3": true } }' >package.json
  npm install --silent "$source"
  node_modules/.bin/countersign demo --auto | grep consumed >/dev/null

  PORT=0 node_modules/.bin/countersign serve >serve.log 2>&1 &
  local server=$! port=
  for _ in $(seq 100); do
    port=$(sed -n 's/.*"port":\([0-9]*\).*/\1/p' serve.log)
    [ -z "$port" ] || break
    sleep 0.2
  done
  for path in readyz openapi.json console; do curl -fsSL "http://localhost:$port/$path" >/dev/null; done
  kill "$server"
  wait "$server"
  echo "ok: installed from $name"
}

cd "$root"
npm pack --silent --pack-destination "$scratch" >/dev/null
check tarball "$scratch"/countersign-*.tgz
check git "git+file://$root"
