// Installs the programs that the editor and agent tests run.
import { ensureAgentClis } from './agent-clis.mjs';
import { isMainOnly } from './main-suite.mjs';
import { ensureMultiplexer, ensureMultiplexers } from './multiplexers.mjs';
import { ensureChromium, ensureCodeServer, explain } from './prerequisites.mjs';

try {
  ensureCodeServer();
  ensureChromium();
  ensureAgentClis();
  if (isMainOnly()) ensureMultiplexer('tmux');
  else {
    ensureAgentClis('oldest');
    ensureMultiplexers();
  }
} catch (error) {
  explain(error);
}
