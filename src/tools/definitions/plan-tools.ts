import * as z from 'zod';
import { findMember } from '../../team/members/find-member';
import { evaluatePlan, submitPlan } from '../../team/members/plans';
import { words } from '../../team/model/text';
import { actingMember, defineTool, type Tool } from '../tool';

const submit = defineTool({
  name: 'submit_plan',
  description:
    'Sends your plan for approval, in place of any that still waits. Then end your turn: the answer wakes you.',
  audience: 'planner',
  effect: 'changes-team',
  input: { plan: words.describe('What you will change and how, and how you will check it.') },
  run:
    ({ plan }, call) =>
    (change) => {
      const member = actingMember(call);
      submitPlan(change, member, plan, call.env.settings().planApprover);
      return { member: call.team.activities.viewOf(member) };
    },
});

const evaluate = defineTool({
  name: 'evaluate_plan',
  description: "Answers a teammate's plan. Once it is approved, the teammate can change files.",
  audience: 'approver',
  effect: 'changes-team',
  input: {
    agent_name: words.describe('Whose plan it is.'),
    action: z.enum(['approve', 'reject']).describe('Your answer.'),
    feedback: z.string().optional().describe('With a rejection, say what to change.'),
  },
  run:
    ({ agent_name, action, feedback }, { team }) =>
    (change) => {
      const member = findMember(change.state, agent_name);
      evaluatePlan(change, member, action === 'approve', feedback);
      return { member: team.activities.viewOf(member) };
    },
});

export const planTools: Tool[] = [submit, evaluate];
