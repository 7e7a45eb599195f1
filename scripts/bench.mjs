// `npm run bench` measures Muster against its targets. docs/internals/performance.md has the method.
import { ensurePackages, explain } from './prerequisites.mjs';

ensurePackages();
await import('../test/bench/main.mjs').catch(explain);
