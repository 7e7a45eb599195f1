// Installs the programs that the editor and agent tests run.
import { ensureAgentClis } from './agent-clis.mjs';
import { ensureMultiplexers } from './multiplexers.mjs';
import { ensureChromium, ensureCodeServer, explain } from './prerequisites.mjs';

try {
  ensureCodeServer();
  ensureChromium();
  ensureAgentClis();
  ensureMultiplexers();
} catch (error) {
  explain(error);
}
