import * as z from 'zod';

export const COMMAND_NAMES = [
  'startTeam',
  'giveToTeam',
  'startAttempts',
  'takeAttempt',
  'openLead',
  'continueTeam',
  'createTeam',
  'spawnTeammate',
  'sendMessage',
  'broadcast',
  'showInbox',
  'showBoard',
  'showTasks',
  'showStatus',
  'pauseTeam',
  'pauseAll',
  'resumeTeam',
  'retryNow',
  'shutdownTeam',
  'continueInBackground',
  'useMySettings',
  'raiseBudget',
  'allow',
  'alwaysAllow',
  'refuse',
  'refuseWithReason',
  'releaseMember',
  'reviewSettings',
  'openSettings',
  'manageConsents',
  'changeModel',
  'reviewRequest',
  'dismissQuestion',
  'openTerminal',
  'openTranscript',
  'interruptMember',
  'stopMember',
  'restartMember',
  'killJob',
  'addTask',
  'openTask',
  'reassignTask',
  'completeTask',
  'reopenTask',
  'deleteTask',
  'reviewChanges',
  'applyChanges',
  'undoApply',
  'catchUp',
  'createBranch',
  'discardChanges',
  'openResultTerminal',
  'sendComment',
  'acceptRecipe',
  'declineSandbox',
  'useSandbox',
  'allowBlocked',
  'runOutsideSandbox',
  'chooseRecipe',
  'changeCommands',
  'showCheckProblem',
  'retryTrial',
  'goOnUnchecked',
  'retryCheck',
  'acceptAnyway',
  'showCheckOutput',
  'useSharedFolder',
  'openReport',
  'saveReport',
  'selectTeam',
  'selectThisTeam',
  'checkSetup',
  'addEndpoint',
  'removeEndpoint',
  'startFromTemplate',
  'saveTemplate',
  'exportTeam',
  'deleteTeam',
  'recoverTeams',
  'takeOver',
  'reopenTeam',
  'repairTeam',
  'getStarted',
  'showTeam',
  'showLog',
] as const;

export type CommandId = `muster.${(typeof COMMAND_NAMES)[number]}`;

/** What a command acts on. Tree rows and buttons pass one; the command asks for whatever it lacks. */
export const target = z.object({
  /** A team's id. The default is the current team. */
  team: z.string().optional(),
  member: z.string().optional(),
  task: z.string().optional(),
  approval: z.string().optional(),
  /** The id of a member's question. */
  question: z.string().optional(),
  /** More requests that get the same answer as `approval`. */
  alike: z.array(z.string()).optional(),
  /** True if the whole request was visible next to the button that the user pressed. */
  isShownWhole: z.boolean().optional(),
  job: z.string().optional(),
  /** Where a new member is to run. */
  host: z.string().optional(),
  /** The model whose members are meant, or on which a new team is to start. */
  model: z.string().optional(),
  /** A team template's name. */
  template: z.string().optional(),
  /** How many attempts to start, or their models and agents with commas between. */
  attempts: z.union([z.number(), z.string()]).optional(),
  /** Set by Muster's own rows and buttons. */
  proof: z.string().optional(),
  /** The latest commit of the team's change at the time when the button or the diff was shown. */
  change: z.string().optional(),
  /** Only these files of the change, by their paths from the top of the repository. */
  files: z.array(z.string()).optional(),
  /** A goal's number, from 1. */
  goal: z.int().optional(),
  /** The goal, name, model or message that the command would otherwise ask for. */
  text: z.string().optional(),
  /** A goal that the start form is to show, for the user to start. */
  draft: z.string().optional(),
});
export type Target = z.infer<typeof target>;

/** The commands for which a plain string argument stands for `text`. */
export const TAKES_TEXT: ReadonlySet<string> = new Set<CommandId>([
  'muster.startTeam',
  'muster.startAttempts',
  'muster.continueTeam',
  'muster.createTeam',
  'muster.broadcast',
  'muster.addTask',
  'muster.createBranch',
  'muster.startFromTemplate',
  'muster.saveTemplate',
]);

export type Commands = Partial<Record<CommandId, (target: Target) => unknown>>;
