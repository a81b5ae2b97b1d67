# The official TypeScript client and conformance suite, which needs Node 22.
from_conda node nodejs=22
npm install --prefix tests/service/typescript --no-package-lock --no-audit --no-fund --ignore-scripts --silent
