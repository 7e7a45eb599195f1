// The extension's side of the start form. Every page that shows the form sees the same draft.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { startOffer, wishFrom } from '../../app/start-offer';
import type { StartWish } from '../../app/user-actions/start';
import { diagnose } from '../../engine/failures';
import type { Settings } from '../../engine/ports/settings';
import { ExpectedError } from '../../expected-error';
import { visible } from '../../presentation/plain';
import { settingsText } from '../../presentation/questions/pauses';
import { leaderId, parseLeaderId } from '../../presentation/view-models/start';
import { fromStartForm } from '../../view-messages/start';
import type { Draft, FromStartForm, Offer, StartParts, StartUpdate } from '../../view-messages/start';
import { rememberedModel, rememberModel } from '../adapters/fallback-model';
import { readUri } from '../chat/attachments';
import { throttle } from '../views/throttle';
import { AddingModel, type Step } from './adding-model';
import { attachable, readAttachable, readDropped, type Attached } from './attaching';
import { DraftStore } from './draft-store';
import { NamedFiles } from './named-files';

type Request<Type> = Extract<FromStartForm, { type: Type }>;

/** Actions on teams are passed in, so that their code stays in the main bundle. */
interface Actions {
  start(wish: StartWish): Promise<void>;
  answerSettings(shown: Settings['unanswered'], isUsed: boolean): Promise<void>;
  lastEditor(): vscode.TextEditor | undefined;
}

/** Values that a command puts into the form. */
export interface Prefill {
  goal?: string;
  model?: string;
  host?: string;
  template?: string;
  attempts?: number;
  isAddingModel?: boolean;
  attachments?: Attached[];
}

const REFRESH_MS = 300;
/** The editor does not announce every model that arrives, so a form that has none looks again for a minute. */
const LOOK_AGAIN_MS = 2000;
const LOOKS = 30;

const OPENS = {
  page: ['muster.startTeam'],
  setup: ['muster.checkSetup'],
  settings: ['workbench.action.openSettings', '@id:muster.setup,muster.check,muster.copyFiles,muster.permissions'],
} as const;

export class StartHost {
  private readonly pages = new Set<vscode.Webview>();
  private readonly files: NamedFiles;
  private readonly adding: AddingModel;
  private status: StartParts['status'] = { doing: '', problem: '' };
  /** The latest offer, which is the one that the pages show. */
  private offer?: Promise<Offer>;
  private looksLeft = 0;
  private readonly lookAgain = throttle(LOOK_AGAIN_MS, () => void this.reporting(() => this.refresh()));

  private constructor(
    private readonly muster: Muster,
    private readonly context: vscode.ExtensionContext,
    private readonly actions: Actions,
    private readonly store: DraftStore,
  ) {
    this.files = new NamedFiles(muster.env.workspace.root);
    this.adding = new AddingModel(context.secrets, muster.env.log, (endpoint) => {
      if (endpoint) void this.reporting(() => this.edit({ endpoint }));
      this.tell({ parts: { adding: this.adding.shown } });
    });
    const refresh = throttle(REFRESH_MS, () => this.pages.size > 0 && void this.reporting(() => this.refresh()));
    const showAttachable = throttle(REFRESH_MS, () => {
      if (this.pages.size > 0) this.tell({ parts: { attachable: attachable(actions.lastEditor()) } });
    });
    context.subscriptions.push(
      muster.settingsChanges.on(refresh),
      vscode.lm.onDidChangeChatModels(refresh),
      vscode.workspace.onDidGrantWorkspaceTrust(refresh),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
      vscode.window.onDidChangeTextEditorSelection(showAttachable),
      vscode.languages.onDidChangeDiagnostics(showAttachable),
    );
  }

  static async open(muster: Muster, context: vscode.ExtensionContext, actions: Actions): Promise<StartHost> {
    return new StartHost(muster, context, actions, await DraftStore.open(context));
  }

  forget(page: vscode.Webview): void {
    this.pages.delete(page);
  }

  /** A goal is added to what the user has typed. */
  async prefill({ goal, model, host, template, attempts, isAddingModel, attachments = [] }: Prefill): Promise<void> {
    const typed = this.store.draft.goal;
    await this.edit({
      ...(goal && !typed.includes(goal) && { goal: typed.trim() ? `${typed.trimEnd()}\n${goal}` : goal }),
      ...(model !== undefined && { leader: leaderId({ model }) }),
      ...(host !== undefined && { leader: leaderId({ host }) }),
      ...(template !== undefined && { template, attempts: 1 }),
      ...(attempts !== undefined && { attempts, template: '' }),
      ...(isAddingModel && { isAddingModel }),
    });
    await this.reporting(() => this.attach(attachments));
    this.tell({ takesFocus: !isAddingModel });
  }

  async receive(page: vscode.Webview, data: unknown): Promise<void> {
    const request = fromStartForm.parse(data);
    await this.reporting(() => this.answer(page, request));
  }

  private async answer(page: vscode.Webview, request: FromStartForm): Promise<unknown> {
    switch (request.type) {
      case 'start/ready':
        return this.greet(page);
      case 'start/gone':
        return this.pages.delete(page);
      case 'start/edit':
        if (this.status.problem) this.setStatus({});
        return this.edit(request.change, page);
      case 'start/find-files':
        this.tell({ parts: { files: await this.files.fitting(request.query) } }, [page]);
        return;
      case 'start/ask-agent':
        return this.askAgent(request.leader);
      case 'start/attach':
        return this.attach(await readAttachable(request.what, this.actions.lastEditor()));
      case 'start/attach-image':
        return this.attach([{ name: request.name, bytes: Buffer.from(request.base64, 'base64') }]);
      case 'start/attach-uris':
        return this.attach(await Promise.all(request.uris.map(readDropped)));
      case 'start/detach':
        await this.store.detach(request.id);
        return this.attach([]);
      case 'start/answer-settings':
        return this.answerSettings(request);
      case 'start/add-model':
        return this.addModel(request);
      case 'start/stop-adding':
        this.adding.stop();
        return;
      case 'start/open': {
        const [command, ...rest] = OPENS[request.what];
        return vscode.commands.executeCommand(command, ...rest);
      }
      case 'start/submit':
        return this.submit(request);
    }
  }

  private tell(update: StartUpdate, pages: Iterable<vscode.Webview> = this.pages): void {
    for (const page of pages) void page.postMessage({ type: 'start/update', ...update });
  }

  private setStatus({ doing = '', problem = '' }): void {
    this.status = { doing, problem };
    this.tell({ parts: { status: this.status } });
  }

  /** Shows a failure in the form, where everything that the user typed is kept. */
  private async reporting(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.setStatus({ ...this.status, problem: visible(diagnose(error, this.muster.env.log).cause) });
    }
  }

  private async greet(page: vscode.Webview): Promise<void> {
    const { store, status, adding, actions } = this;
    this.pages.add(page);
    const parts = { attachments: store.shown, attachable: attachable(actions.lastEditor()), adding: adding.shown };
    this.tell({ draft: store.draft, parts: { ...parts, status } }, [page]);
    this.looksLeft = LOOKS;
    await this.refresh();
  }

  private async refresh(): Promise<Offer> {
    const coming = (this.offer = startOffer(this.muster, rememberedModel(this.context.globalState)));
    const offer = await coming;
    if (coming === this.offer) this.tell({ parts: { offer } });
    if (offer.leaders.every(({ isAgent }) => isAgent) && this.pages.size > 0 && this.looksLeft-- > 0) this.lookAgain();
    return offer;
  }

  private edit(change: Partial<Draft>, from?: vscode.Webview): Promise<void> {
    const others = [...this.pages].filter((page) => page !== from);
    this.tell({ change }, others);
    return this.store.edit(change);
  }

  private async attach(all: Attached[]): Promise<void> {
    try {
      for (const one of all) await this.store.attach(one);
      if (this.status.problem) this.setStatus({});
    } finally {
      this.tell({ parts: { attachments: this.store.shown } });
    }
  }

  private async askAgent(leader: string): Promise<void> {
    const choices = await this.muster.env.hosts.get(parseLeaderId(leader).host ?? '')?.choices?.();
    if (choices) this.tell({ parts: { agent: { leader, ...choices } } });
  }

  /** The answer counts only for the values that the user saw. */
  private async answerSettings({ shown, isUsed }: Request<'start/answer-settings'>): Promise<void> {
    const { unanswered } = this.muster.settings();
    if (visible(settingsText(unanswered)) === shown) await this.actions.answerSettings(unanswered, isUsed);
    await this.refresh();
  }

  /** Returns the model's leader id once the model is added. */
  private async addModel(step: Step): Promise<string | undefined> {
    const model = await this.adding.advance(step);
    if (model === undefined) return undefined;
    const leader = leaderId({ model });
    await this.edit({ leader, isAddingModel: false });
    await this.refresh();
    this.tell({ takesFocus: true });
    return leader;
  }

  private async submit({ goal, options, adding }: Request<'start/submit'>): Promise<void> {
    if (this.status.doing) return;
    this.setStatus({ doing: 'Starting the team' });
    try {
      const offer = await (this.offer ?? this.refresh());
      const leader = adding ? await this.addModel(adding) : options.leader;
      if (leader === undefined) return;
      if (!leader) throw new ExpectedError('A team needs a model. Add one first.');
      const wish = wishFrom({ ...options, leader }, offer);
      const named = await this.files.namedIn(goal);
      const { root } = this.muster.env.workspace;
      const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? root;
      const files = await Promise.all(named.map((path) => readUri(vscode.Uri.file(join(folder, path)))));
      const all = [...this.store.attached, ...files];
      const attachments = all.filter((one) => 'content' in one);
      await this.actions.start({ ...wish, text: goal, attachments, images: all.filter((one) => 'bytes' in one) });
      const { agentModel, thinking } = options;
      if (wish.chosenModel !== undefined) await rememberModel(this.context.globalState, wish.chosenModel);
      await this.store.clear(wish.host === undefined ? {} : { leader, agentModel, thinking });
      this.tell({ draft: this.store.draft, parts: { attachments: [] } });
    } finally {
      this.setStatus({});
    }
  }
}
