import type { Workspace } from '../workspace/workspace';
import { boardTools } from './board-tools';
import { commandTool } from './command-tool';
import { controlTools } from './control-tools';
import { editingTools } from './editing-tools';
import { jobTools } from './job-tools';
import { mailTools } from './mail-tools';
import { planTools } from './plan-tools';
import { readingTools } from './reading-tools';
import { listRoles } from './role-tools';
import { rosterTools } from './roster-tools';
import { staffingTools } from './staffing-tools';
import { subagentTools } from './subagent-tools';
import type { Tool } from './tool';

/** Every built-in tool, in the order that models are offered them. */
export const builtInTools = (workspace: Workspace): Tool[] => [
  ...readingTools(workspace),
  ...editingTools(workspace),
  commandTool(workspace),
  ...staffingTools,
  listRoles,
  ...rosterTools,
  ...planTools,
  ...boardTools,
  ...mailTools,
  ...controlTools,
  ...subagentTools,
  ...jobTools,
];
