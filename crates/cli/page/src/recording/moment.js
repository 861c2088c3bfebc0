/** @import { Pose } from "#page/math/pose.js" */
/** @import { Vec3 } from "#page/math/vector.js" */
/** @import { Instant, Place, Tree } from "#page/recording/format.js" */
/** @import { Piece } from "#page/recording/pieces.js" */
/** @import { Recording } from "#page/recording/recording.js" */
import { cached } from "#page/collections.js";
import { compose, IDENTITY, poseOf } from "#page/math/pose.js";
import { ONE, scale } from "#page/math/vector.js";
import { endsAStep, keyAt, samplePose, sampleVector, shareAfter } from "#page/recording/keys.js";
import { addPieces } from "#page/recording/pieces.js";

/** @typedef {{ pose: Pose, size: Vec3 }} Bone */

/** A node that is no larger than this along any axis has its shapes off. */
const NOTHING = 1e-4;

const restPoses = cached((/** @type {Tree} */ tree) => tree.nodes.map((node) => poseOf(node.rest)));
const partOffsets = cached((/** @type {Tree} */ tree) => tree.parts.map((part) => poseOf(part.offset)));

/** The world of a recording at one instant. Each volume is posed when it is first asked for. */
export class Moment {
  /** @type {Map<Place, Bone[]>} */
  #bones = new Map();
  /** @type {Map<Place, Piece[]>} */
  #pieces = new Map();

  /** @param {Recording} recording @param {Instant} instant */
  constructor(recording, instant) {
    this.recording = recording;
    this.content = recording.content;
    this.instant = instant;
    this.beforeCut = endsAStep(instant);
  }

  /** `undefined` if the volume is not in the world. @param {Place} volume */
  state(volume) {
    return this.recording.stateAt(volume, this.instant);
  }

  /** @param {Place} volume */
  tree(volume) {
    return this.recording.treeOf(this.state(volume));
  }

  /** The clip that poses a volume's tree, and its time. @param {Place} volume */
  playing(volume) {
    const { instants, clips, times } = this.content.volumes[volume].play;
    const key = keyAt(instants, this.instant, this.beforeCut);
    const clip = this.content.clips.at(clips[key] ?? Infinity);
    const share = shareAfter(instants, key, this.instant);
    return clip && { clip, time: share ? times[key] + (times[key + 1] - times[key]) * share : times[key] };
  }

  /**
   * A volume's pose, relative to the node that it hangs from if there is one.
   * @param {Place} volume
   */
  ownPose(volume) {
    const { frame, offset } = this.content.volumes[volume];
    return compose(
      samplePose(frame, this.instant, this.beforeCut, IDENTITY),
      samplePose(offset, this.instant, this.beforeCut, IDENTITY),
    );
  }

  /** A volume's pose in the world. @param {Place} volume @returns {Pose} */
  pose(volume) {
    const hanger = this.state(volume)?.hangsFrom;
    const above = hanger && this.bones(hanger.volume).at(hanger.node);
    return above ? compose(above.pose, this.ownPose(volume)) : this.ownPose(volume);
  }

  /**
   * Each node of a volume's tree, relative to its parent.
   * @param {Place} volume
   * @returns {Bone[]}
   */
  localBones(volume) {
    const tree = this.tree(volume);
    if (!tree) return [];
    const playing = this.playing(volume);
    const channels = playing ? playing.clip.nodes : this.content.volumes[volume].bones;
    const time = playing ? playing.time : this.instant;
    const beforeCut = !playing && this.beforeCut;
    return restPoses(tree).map((rest, node) => {
      const pose = samplePose(channels[node], time, beforeCut, rest);
      if (playing && tree.scale !== 1) pose.position = scale(pose.position, tree.scale);
      return { pose, size: sampleVector(channels[node]?.size, time, beforeCut) ?? ONE };
    });
  }

  /**
   * Each node of a volume's tree, in the world.
   * @param {Place} volume
   * @returns {Bone[]}
   */
  bones(volume) {
    const known = this.#bones.get(volume);
    if (known) return known;
    const bones = this.localBones(volume);
    const root = this.pose(volume);
    this.tree(volume)?.nodes.forEach(({ parent }, node) => {
      bones[node].pose = compose(parent === null ? root : bones[parent].pose, bones[node].pose);
    });
    this.#bones.set(volume, bones);
    return bones;
  }

  /**
   * A volume's shapes in the world, but for those that are sized to nothing.
   * @param {Place} volume
   */
  pieces(volume) {
    const known = this.#pieces.get(volume);
    if (known) return known;
    /** @type {Piece[]} */
    const pieces = [];
    const { shapes } = this.content;
    const form = this.state(volume)?.form;
    const tree = this.tree(volume);
    if (tree) {
      const bones = this.bones(volume);
      const offsets = partOffsets(tree);
      tree.parts.forEach(({ node, shape }, part) => {
        const { pose: frame, size } = bones[node];
        if (Math.max(size[0], size[1], size[2]) > NOTHING)
          addPieces(pieces, shapes, { shape, frame, offset: offsets[part], size, volume, node });
      });
    } else if (form && "shape" in form) {
      addPieces(pieces, shapes, {
        shape: form.shape,
        frame: this.pose(volume),
        offset: IDENTITY,
        size: ONE,
        volume,
        node: null,
      });
    }
    this.#pieces.set(volume, pieces);
    return pieces;
  }

  /**
   * The pieces of one node, or of the whole volume if the node is `null`.
   * @param {{ volume: Place, node: Place | null }} part
   */
  piecesOfPart({ volume, node }) {
    return this.pieces(volume).filter((piece) => node === null || piece.node === node);
  }

  /** @param {Place} actor */
  piecesOfActor(actor) {
    return this.recording.volumesOf(actor).flatMap((volume) => this.pieces(volume));
  }
}
