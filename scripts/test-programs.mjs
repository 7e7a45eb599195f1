// Installs the programs that the tests run.
import { ensureAgentClis } from './agent-clis.mjs';
import { ensureCodeServer } from './code-server-install.mjs';
import { isMainOnly } from './main-suite.mjs';
import { ensureMultiplexer, ensureMultiplexers } from './multiplexers.mjs';
import { ensureNewestCodeServer } from './newest-code-server.mjs';
import { ensureChromium, ensureSandboxPrograms, explain } from './prerequisites.mjs';

try {
  // First, because the unit tests need them, and do not wait for this script.
  ensureSandboxPrograms();
  ensureCodeServer();
  ensureChromium();
  ensureAgentClis();
  if (isMainOnly()) ensureMultiplexer('tmux');
  else {
    ensureAgentClis('oldest');
    ensureMultiplexers();
    ensureNewestCodeServer();
  }
} catch (error) {
  explain(error);
}
