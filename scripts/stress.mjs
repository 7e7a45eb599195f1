// `npm run stress` runs test/stress, once the packages that it needs are there.
import { ensurePackages } from './prerequisites.mjs';

ensurePackages();
const { main } = await import('../test/stress/main.mjs');
await main();
