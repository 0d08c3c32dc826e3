import type { VNode } from 'preact'
import { durationText } from '../../../base/figures.ts'
import type { WorkerEntry } from '../../../sweep/status.ts'
import { moment } from '../format.ts'
import { Badge } from '../parts/badge.tsx'
import { Heading, Table } from '../parts/layout.tsx'
import { Await, Empty } from '../parts/states.tsx'
import { useView } from '../use-view.ts'

const COLUMNS = ['Worker', 'State', 'Busy threads', 'Load', 'Last seen', 'Started', 'Version']

export function WorkersPage(): VNode {
  const view = useView('workers', {}, { poll: true })
  return (
    <>
      <Heading title="Workers" />
      <Await view={view}>
        {(workers) =>
          workers.length > 0 ? (
            <div class="card flush">
              <Table title="Workers">
                <thead>
                  <tr>
                    {COLUMNS.map((name) => (
                      <th key={name}>{name}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {workers.map((worker) => (
                    <Row
                      key={`${worker.host} ${worker.pid} ${worker.started_at}`}
                      worker={worker}
                    />
                  ))}
                </tbody>
              </Table>
            </div>
          ) : (
            <Empty title="No workers on a queue">
              A run without <code>--queue</code> uses its own threads. <code>foldwise worker</code>{' '}
              adds a machine to a queue, and it will appear here.
            </Empty>
          )
        }
      </Await>
    </>
  )
}

function Row({ worker }: { worker: WorkerEntry }): VNode {
  const { host, pid, busy, threads, note, silent_seconds: silence } = worker
  return (
    <tr>
      <th scope="row">
        {host}:{pid}
        {note && <p class="quiet wraps">{note}</p>}
      </th>
      <td>
        <Badge state={worker.state === 'silent' ? 'silent' : busy > 0 ? 'busy' : 'idle'} />
      </td>
      <td>
        {busy} of {threads}
      </td>
      <td>{worker.load.toFixed(1)}</td>
      <td>{durationText(Math.round(silence))} ago</td>
      <td>{moment(worker.started_at)}</td>
      <td>{worker.version}</td>
    </tr>
  )
}
