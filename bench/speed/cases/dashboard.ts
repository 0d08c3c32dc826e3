import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Page } from 'playwright-core'
import { bowl } from '../../bowl.ts'
import { type Case, type Row, Skipped } from '../case.ts'
import { CLI, inFolder, SWEEP, sweep } from '../foldwise.ts'
import { timeOperations } from '../operation.ts'
import { inSeconds, ofTrials } from '../rows.ts'

export const dashboardCases: Record<string, Case> = {
  'dashboard-small': browsing(100),
  'dashboard-large': browsing(50_000),
}

function browsing(fullTrials: number): Case {
  return async (bench) => {
    const { hasChromium, openTab } = await import('../../../test/services/chromium.ts')
    if (!hasChromium) throw new Skipped('it needs Chromium on the PATH')
    const { folder, seed } = bench
    const trials = bench.trials(fullTrials)
    await sweep(bench, { ...bowl(folder, { sampler: 'random', trials }), seed })
    const work = 'starting the dashboard'
    const rows = await timeOperations(bench, [{ work, call: ['dashboard'] }])

    const lap = stopwatch()
    const server = spawn(process.execPath, [CLI, 'dashboard', '--port', '0'], inFolder(folder))
    try {
      const [url] = await once(server.stdout, 'data')
      rows.push(lap(`${work}; command`))
      const { page, faults, close } = await openTab()
      rows.push(...(await browse(page, String(url).trim()).finally(close)))
      if (faults.length > 0) throw new Error(faults.join('\n'))
    } finally {
      server.kill()
    }
    return ofTrials(trials, rows)
  }
}

async function browse(page: Page, url: string): Promise<Row[]> {
  // Playwright's locators look ever more seldom, down to twice a second. This looks at each frame.
  const shown = (selector: string, formerText = ''): Promise<unknown> =>
    page.waitForFunction(
      ([css, former]) => (document.querySelector(css)?.textContent ?? former) !== former,
      [selector, formerText],
    )
  const click = (selector: string): Promise<void> => page.dispatchEvent(selector, 'click')
  const [link, leader] = [`a[href*="sweeps/${SWEEP}"]`, 'table[aria-label=Leaderboard] .trial']

  const opening = stopwatch()
  await page.goto(url)
  await shown(link)
  const rows = [opening('the list of sweeps shows')]

  const following = stopwatch()
  await click(link)
  await shown(leader)
  rows.push(following('after a click on the sweep, its leaderboard shows'))
  await shown('figure svg')
  rows.push(following('after that click, its first chart shows'))

  const first = await page.textContent(leader)
  const turning = stopwatch()
  await click('nav button:text("Next")')
  await shown(leader, first as string)
  return [...rows, turning('the next page shows')]
}

/** Gives rows with the time since it was made. */
function stopwatch(): (work: string) => Row {
  const start = performance.now()
  return (work) => ({ work, ours: inSeconds((performance.now() - start) / 1000) })
}
