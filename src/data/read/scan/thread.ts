import { workerData } from 'node:worker_threads'
import { ScanQueue } from './scan-queue.ts'
import { Scanner } from './scanner.ts'

// The thread that a `Lookahead` starts.
new ScanQueue(new Scanner(workerData.memory), workerData.words).serve()
