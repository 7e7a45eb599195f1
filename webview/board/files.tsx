// The files of a team's change, by task. The user may leave some out of the Apply.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FileGroup, ShownChange } from '../../src/view-messages/result';
import { Mark } from '../controls';
import { running } from './post';
import type { Scene } from './scene';
import { pathsOf } from './selection';

const PAGE = 100;

/** The choice lists the files that are left out, so that a file which is merged later is included by default. */
export interface Choice {
  leftOut: string[];
  onLeftOut: (paths: string[]) => void;
}

function Tick({ paths, label, leftOut, onLeftOut }: Choice & { paths: string[]; label: string }): VNode {
  const own = new Set(paths);
  const others = leftOut.filter((path) => !own.has(path));
  const missing = leftOut.length - others.length;
  return (
    <input
      type="checkbox"
      aria-label={label}
      checked={missing === 0}
      indeterminate={missing > 0 && missing < own.size}
      onChange={() => onLeftOut(missing === 0 ? [...others, ...own] : others)}
    />
  );
}

function Group({ scene, group, choice }: { scene: Scene; group: FileGroup; choice: Choice | undefined }): VNode {
  const { task, title, about, files } = group;
  const [limit, setLimit] = useState(PAGE);
  return (
    <div class="file-group" role="group" aria-label={title}>
      <div class="file">
        {choice && <Tick {...choice} paths={files.map(({ path }) => path)} label={`All files of ${title}`} />}
        <h3 class="clipped">
          {task === undefined ? (
            title
          ) : (
            <button class="clipped" onClick={() => scene.onOpen(task)}>
              <bdi>{title}</bdi>
            </button>
          )}
        </h3>
        <span class="about muted clipped">{about}</span>
      </div>
      <ul>
        {files.slice(0, limit).map(({ path, label, how, power }) => (
          <li key={path} class="file">
            {choice && <Tick {...choice} paths={[path]} label={label} />}
            <button
              class="file-name"
              title="Open Diff"
              onClick={running('reviewChanges', { team: scene.team.id, files: [path] })}
            >
              <bdi>{label}</bdi>
            </button>
            <bdi class="muted">{how}</bdi>
            {power && (
              <span class="verdict">
                <Mark icon="warning" tone="doubtful" />
                {power}
              </span>
            )}
          </li>
        ))}
        {files.length > limit && (
          <li class="file">
            <button class="link" onClick={() => setLimit(limit * 2)}>
              Show more ({files.length - limit})
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}

export function Files({ scene, change, ...choice }: Choice & { scene: Scene; change: ShownChange }): VNode {
  const { groups, problem, isApplied } = change;
  const { id: team, isWritable } = scene.team;
  const paths = pathsOf(change);
  const canChoose = !isApplied && paths.length > 1;
  return (
    <>
      <div class="part-title">
        <h2>{isApplied ? 'Files of the last Apply' : change.isRest ? 'Files that are not applied yet' : 'Files'}</h2>
        <span class="muted clipped">{canChoose && 'Clear a box to leave a file out.'}</span>
        {isWritable && (
          <button class="link" onClick={running('openResultTerminal', { team })}>
            Try in Terminal
          </button>
        )}
        <button class="link" onClick={running('createBranch', { team })}>
          Create Branch…
        </button>
        {isWritable && !isApplied && (
          <button class="link" onClick={running('discardChanges', { team })}>
            Discard…
          </button>
        )}
      </div>
      {groups?.map((group) => (
        <Group key={group.task} scene={scene} group={group} choice={canChoose ? choice : undefined} />
      )) ?? <p class="muted">{problem ?? 'Loading…'}</p>}
    </>
  );
}
