#!/bin/bash
# The reference of Lumino's widgets.
. "$(dirname "$0")/common.sh"
npm install --silent --ignore-scripts --prefix work typedoc@0.26.11 typescript@5.6.3 @lumino/widgets@2.5.0
echo '{"compilerOptions": {"target": "es2020", "moduleResolution": "node"}, "include": ["src"]}' >work/tsconfig.json
cp -r work/node_modules/@lumino/widgets/src work
(cd work && npx typedoc --logLevel Error --skipErrorChecking --disableSources --name Lumino --readme none --out ../www src/index.ts)
finish /index.html typedoc
