# What .ci/run needs beyond Node 20. Everything that it starts or unpacks lives in $scratch.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# PostgreSQL refuses to run as root.
as_unprivileged() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi; }

install_debian_packages() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

# Prints the folder that holds its `node`.
install_node_24() {
  micromamba create -q -y -p "$scratch/node24" -c conda-forge nodejs=24 >&2
  echo "$scratch/node24/bin"
}

# Prints the folders that hold nginx and a Python with the OpenAI Agents SDK, as a PATH.
install_example_programs() {
  micromamba create -q -y -p "$scratch/examples" -c conda-forge nginx openai-agents=0.10 >&2
  echo "$scratch/examples/sbin:$scratch/examples/bin"
}

start_postgres() {
  postgres_bin=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  local port
  port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })")
  mkdir -m 777 "$scratch/postgres"
  as_unprivileged "$postgres_bin/initdb" -A trust -U postgres -E UTF8 --locale=C.UTF-8 -D "$scratch/postgres/data" >/dev/null
  as_unprivileged "$postgres_bin/pg_ctl" start -s -D "$scratch/postgres/data" -l "$scratch/postgres/log" \
    -o "-p $port -k $scratch/postgres -c listen_addresses=127.0.0.1 -c max_connections=300"
  postgres_url=postgres://postgres@127.0.0.1:$port/postgres
}

stop_postgres() {
  [ -z "${postgres_url:-}" ] || as_unprivileged "$postgres_bin/pg_ctl" stop -s -m immediate -D "$scratch/postgres/data"
}
