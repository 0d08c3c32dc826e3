// A linear model's kernel.
//
// gradient.ts and hessians.ts give the derivatives of its loss, over a design in tiles of rows.
// descent/ minimises such a loss plus an L1 penalty, from a Gram matrix or from a design by column.
// scores.ts applies the fitted model.

export { descendByGram } from './descent/gram'
export {
  columnLoss,
  columnRoom,
  setColumnLoss,
  setColumns,
  writeColumnGradient,
  writeNewtonStep,
} from './descent/newton'
export { gramRoom } from './descent/quadratic'
export { setPenalty } from './descent/state'
export { setDesign, setLoss } from './design'
export { addGradient, addGradientAfterStep } from './gradient'
export { addHessians } from './hessians'
export { addEntryScores, writeScores } from './scores'
