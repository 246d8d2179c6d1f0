#!/usr/bin/env bash
# The client tarball in an empty project: it installs with no server and no native module, its types hold, and the
# examples compile and run from it against a real server.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT

# Each tool at the version that this checkout is tested with.
install() {
  local specs=()
  for name in "$@"; do
    specs+=("${name%=*}@$(node -p "require('$root/node_modules/${name#*=}/package.json').version")")
  done
  npm install --no-audit --no-fund --loglevel=error "${specs[@]}"
}
compile() {
  "$root/node_modules/.bin/tsc" --strict --module nodenext --target es2023 --types node "$@"
}
run_examples() {
  (cd "$root" && node --import tsx test/client/examples.test.ts "${@/#/$project/}")
}

npm run --silent pack:client -- "$project"
cd "$project"
cp "$root"/docs/examples/{sample-order,client,langgraph,openai-agents,vercel-ai}.ts .
echo '{ "private": true, "type": "module" }' > package.json

echo '-- The client alone'
npm install --no-audit --no-fund --loglevel=error ./countersign-client-*.tgz
unwanted=$(find node_modules -name '*.node' -o -name binding.gyp -o -name koa -o -name knex -o -name '@langchain')
if [ -n "$unwanted" ]; then
  echo "The client brought in: $unwanted" >&2
  exit 1
fi
install @types/node
cat > mistakes.ts <<'TS'
import { Countersign } from 'countersign/client';
const client = new Countersign({ url: 'https://countersign.example.com', key: 'key' });
// @ts-expect-error: an order needs its expectedTotalMinor
await client.orders.create({ reference: 'a', currency: 'USD', items: [] });
// @ts-expect-error: a balance is a number
(await client.wallet.get()).balanceMinor.toUpperCase();
TS
compile client.ts mistakes.ts
run_examples client.js

echo '-- With the frameworks'
install @langchain/core @langchain/langgraph @openai/agents ai zod
compile --skipLibCheck langgraph.ts openai-agents.ts vercel-ai.ts
run_examples langgraph.js openai-agents.js vercel-ai.js

echo '-- With version 7 of the AI SDK'
install ai=ai7
compile --skipLibCheck vercel-ai.ts
run_examples vercel-ai.js
