// Whether volumes of two recordings have the same shape or tree, though each recording numbers those in its own order.

/** @import { Content, Place, VolumeState } from "#page/recording/format.js" */

/** @typedef {VolumeState["form"]} Form */

/**
 * Gives equal numbers to equal shapes and trees. Names are left out.
 * @param {Content} content
 * @param {Map<string, number>} numbers
 */
function numberForms({ shapes, trees }, numbers) {
  const numberOf = (/** @type {unknown} */ value) => {
    const text = JSON.stringify(value, (_, /** @type {unknown} */ it) =>
      it instanceof Float32Array || it instanceof Uint32Array ? it.join() : it,
    );
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text);
  };
  /** @type {(Place | undefined)[]} */
  const ofShapes = [];
  for (const shape of shapes) {
    ofShapes.push(numberOf(shape.kind === "union" ? shape.members.map((it) => [it.pose, ofShapes[it.shape]]) : shape));
  }
  const ofTrees = trees.map(({ nodes, parts, scale }) =>
    numberOf([
      nodes.map((it) => [it.parent, it.rest]),
      parts.map((it) => [it.node, it.offset, ofShapes[it.shape]]),
      scale,
    ]),
  );
  return (/** @type {Form} */ form) => ("tree" in form ? ofTrees[form.tree] : ofShapes[form.shape]);
}

/** @type {(a: Content, b: Content) => (inA: Form, inB: Form) => boolean} */
export function formComparer(a, b) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const [ofA, ofB] = [a, b].map((content) => numberForms(content, numbers));
  return (inA, inB) => ofA(inA) === ofB(inB);
}
