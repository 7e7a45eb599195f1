// Choosing what happens in the middle of one of Muster's steps: a kill, a full disk, or something that the user does.

/** For each step: how often it is interrupted, and about how many moments of each kind it has. */
const STEPS = {
  checkout: { percent: 15, moments: { git: 30, write: 10 } },
  update: { percent: 80, moments: { git: 25, write: 25, placing: 4 } },
  complete: { percent: 20, moments: { git: 50, write: 20 } },
  apply: { percent: 60, moments: { git: 20, write: 25, placing: 3 } },
  undo: { percent: 60, moments: { git: 20, write: 25, placing: 3 } },
  shutDown: { percent: 15, moments: { git: 25, write: 6 } },
  open: { percent: 25, moments: { git: 8, write: 4, placing: 2 } },
};

/** These range from no space at all, through space for only git's objects, to nearly enough. */
const KILOBYTES_LEFT = [0, 8, 24, 48, 64, 96, 128];

/** Gives a function from a step, and what the user might do in it, to an interruption or nothing. */
export function interrupter({ random, disk }) {
  function drawMoment(step) {
    const { percent, moments } = STEPS[step];
    if (random.below(100) >= percent) return undefined;
    const [moment, usual] = random.pick(Object.entries(moments));
    return { moment, after: random.below(usual) };
  }
  const killAt = (when) => when && { ...when, what: 'kills', isKill: true, delayMs: random.below(4) };

  return (step, act) => {
    const when = drawMoment(step);
    if (!when) return undefined;
    const bytesLeft = random.pick(KILOBYTES_LEFT) * 1024;
    const fill = disk && { ...when, what: 'full disks', act: () => disk.fill(bytesLeft) };
    return random.weighted([
      [4, { ...killAt(when), again: killAt(drawMoment('open')) }],
      [1, fill],
      [1, fill && { ...fill, moment: 'git', after: 0 }],
      [1, fill && { ...fill, moment: 'placing', after: 0 }],
      [2, { ...when, what: "user's moves inside a step", act }],
    ]);
  };
}
