import type { Workspace } from '../workspace/workspace';
import { boardTools } from './definitions/board-tools';
import { commandTool } from './definitions/command-tool';
import { controlTools } from './definitions/control-tools';
import { teamDiff } from './definitions/diff-tool';
import { editingTools } from './definitions/editing-tools';
import { fetchTool } from './definitions/fetch-tool';
import { jobTools } from './definitions/job-tools';
import { mailTools } from './definitions/mail-tools';
import { pickAttemptTool } from './definitions/pick-attempt-tool';
import { planTools } from './definitions/plan-tools';
import { readingTools } from './definitions/reading-tools';
import { submitReview } from './definitions/review-tool';
import { listRoles } from './definitions/role-tools';
import { rosterTools } from './definitions/roster-tools';
import { staffingTools } from './definitions/staffing-tools';
import { subagentTools } from './definitions/subagent-tools';
import type { Tool } from './tool';

/** Every built-in tool, in the order that models are offered them. */
export const builtInTools = (workspace: Workspace): Tool[] => [
  ...readingTools(workspace),
  ...editingTools(workspace),
  commandTool(workspace),
  fetchTool,
  ...staffingTools,
  listRoles,
  ...rosterTools,
  ...planTools,
  ...boardTools,
  teamDiff,
  ...mailTools,
  ...controlTools,
  ...subagentTools,
  ...jobTools,
  submitReview,
  pickAttemptTool,
];
