/* The rules of the review's own passes, as rows of io/gltf/read/rule_table.h. None of them bears on loading.
 */
SNW_RULE(
    FILE_TOO_LARGE, FILE, ERROR, NONE,
    "The file is past a limit, such as that on memory, nesting, nodes or keys, so the review stopped early.",
    "Raise the limit that the message names, or look for an accessor with a wrong count.")
SNW_RULE(FILE_NOT_LOADABLE, FILE, ERROR, NONE,
         "sinew refuses to load the file, for a reason that has no code of its own.",
         "Correct what the message names, or export the file again.")
SNW_RULE(
    FILE_WITHOUT_ANIMATIONS, FILE, WARNING, NONE,
    "The file has no animations. An export can leave them all out.",
    "Export it again with animations turned on. For a model that is meant to be still, ignore this code.")
SNW_RULE(ANIMATION_NAME_DUPLICATED, FILE, WARNING, NONE,
         "Two clips have one name. A receiver that finds clips by name gets only one of them.",
         "Give each clip a name of its own.")
SNW_RULE(ANIMATION_NOT_FOUND, FILE, ERROR, NONE,
         "The file lacks an animation that the review was narrowed to.",
         "Name one of the file's animations, or export the missing one.")
SNW_RULE(SCENE_MISSING, TARGET, ERROR, NONE,
         "The file lacks the scene that was asked for. Its default scene is reviewed instead.",
         "Name one of the file's scenes, or export the missing one.")
SNW_RULE(TARGET_NOT_IN_SCENE, TARGET, WARNING, NONE,
         "A channel drives a node that is not in the reviewed scene, and that no skin there uses.",
         "Add the node to the scene, point the channel at the node that is shown, or review another scene.")
SNW_RULE(TARGET_WITHOUT_EFFECT, TARGET, INFO, NONE,
         "The file has meshes, yet a channel reaches no mesh, weighted joint, camera or light. That is usual "
         "for a rig's controls and for attachment points.",
         "If a part should move, put it beneath the node. Otherwise the channel can go, unless the receiver "
         "reads the node.")
SNW_RULE(CUBIC_ROTATION_NEAR_ZERO, MOTION, WARNING, NONE,
         "A CUBICSPLINE rotation gets shorter than 0.1 before it is normalised. The node whips round there, "
         "and at zero no rotation is defined.",
         "Add keys so that neighbours are less than half a turn apart, and give them the same sign.")
SNW_RULE(
    CUBIC_ROTATION_LONG_WAY, MOTION, WARNING, NONE,
    "Neighbouring CUBICSPLINE rotation keys have opposite signs. As specified the node takes the long way "
    "round, but some players negate a key and take the short way.",
    "Negate one key and its tangents, or add a key between them if the long way is meant.")
SNW_RULE(CUBIC_OVERSHOOT, MOTION, INFO, NONE,
         "A CUBICSPLINE curve passes beyond the range of its keys by more than 5% of that range, so the keys "
         "alone understate how far it goes.",
         "If that is not meant, flatten the tangents or add a key at the turning point.")
SNW_RULE(ROTATION_DIRECTION_AMBIGUOUS, MOTION, WARNING, NONE,
         "Neighbouring LINEAR rotation keys are within 1 degree of half a turn apart, so rounding can decide "
         "which way the node turns.",
         "Add a key between them.")
SNW_RULE(
    ROTATION_TURN_PROBABLY_LOST, MOTION, INFO, NONE,
    "A LINEAR rotation has two keys, of opposite signs and within 2 degrees of each other. That is how a "
    "whole turn is exported, but players take the short way and the node all but stands still.",
    "If a turn is meant, key it at least every 120 degrees.")
SNW_RULE(
    STEP_PROBABLY_LOST, MOTION, INFO, NONE,
    "A LINEAR channel only ever holds a value or jumps to another within a frame, as a STEP channel does "
    "once it is baked. A receiver at a higher frame rate shows values in between.",
    "If the jumps are meant to be instant, export the channel as STEP.")
SNW_RULE(
    CHANNEL_MISSING_FROM_CLIP, MOTION, INFO, NONE,
    "A clip ends with a value away from rest, and another clip for the same nodes has no channel for it. "
    "A receiver that does not return to rest between clips keeps that value.",
    "Key the same channels in every clip, or have the receiver reset the pose between clips.")
SNW_RULE(CLIP_STARTS_LATE, MOTION, WARNING, NONE,
         "No channel of a clip has a key at 0, so it holds still first, and stutters as a loop. It is a note "
         "if the wait is a frame or less and the clip is no loop.",
         "Export the clip so that its first key is at 0. In Blender, turn on \"Set all glTF Animation "
         "starting at 0\".")
SNW_RULE(LOOP_PROBABLY_OPEN, MOTION, WARNING, NONE,
         "A clip is named as a loop, or ends about one frame's motion before its start, but its last pose is "
         "not its first. It jumps each time that it repeats. The root's travel does not count.",
         "Export the loop with a last frame that repeats the first.")
SNW_RULE(MOTION_SPIKE, MOTION, WARNING, NONE,
         "One or two keys leave the path of their neighbours by far more than the motion around them, and "
         "come back; or the first or last key does. It shows as a flicker.",
         "Delete or correct the keys at that time. On a first frame, check that the rest pose is not "
         "exported with the clip.")
SNW_RULE(CLIP_WITHOUT_MOTION, MOTION, WARNING, NONE,
         "A clip has several keys over time, and none differs from the rest pose. It is a note if the clip "
         "is named as a pose.",
         "Bake constraints and drivers into keys before exporting, or leave the clip out.")
SNW_RULE(CLIP_DUPLICATED, MOTION, WARNING, NONE,
         "Two clips have the same motion. An export can write the active action under every name.",
         "Export the motion that belongs under that name, or leave the copy out.")
SNW_RULE(TIMES_PROBABLY_NOT_SECONDS, MOTION, WARNING, NONE,
         "Dense keys lie whole units or tens of units apart, as frames or milliseconds would. glTF's times "
         "are seconds, so the clip plays far too slowly.",
         "Export the key times in seconds.")
SNW_RULE(
    KEYS_PROBABLY_IN_OTHER_UNITS, MOTION, WARNING, NONE,
    "A joint's translation keys are all about 100, 1,000 or 39.37 times its rest offset, or that much "
    "smaller. The figure flies apart or collapses when the clip plays.",
    "Export the skeleton and its clips in the same units, and apply the armature's scale to the keys too.")
SNW_RULE(TARGET_SCALED_TO_ZERO, MOTION, WARNING, NONE,
         "An animated node is scaled to zero at rest and in every clip, so its motion never shows.",
         "Give the node a scale, or key one in the clips that should show it.")
SNW_RULE(RECEIVER_IGNORES_PATH, RECEIVER, ERROR, NONE,
         "The receiver does not play the path or the pointer that a channel animates.",
         "Express the motion through a path that the receiver plays, or add the path to the receiver.")
SNW_RULE(RECEIVER_IGNORES_NODE, RECEIVER, ERROR, NONE, "A channel moves nothing that the receiver reads.",
         "Animate a node that the receiver reads or one of its ancestors, or add the node to the profile.")
SNW_RULE(RECEIVER_IGNORES_CHANNEL, RECEIVER, ERROR, NONE,
         "The receiver skips a channel for the way in which its keys are stored.",
         "Export the channel with two keys or more, as floats, and without sparse accessors.")
SNW_RULE(RECEIVER_NODE_MISSING, RECEIVER, ERROR, NONE, "The file lacks a node that the receiver reads.",
         "Give the node the name that the receiver expects, or correct the profile.")
SNW_RULE(RECEIVER_LOSES_CURVE, RECEIVER, WARNING, NONE,
         "The receiver plays a CUBICSPLINE curve as lines, or not as it is specified.",
         "Rewrite the curve as LINEAR keys with `sinew bake`.")
SNW_RULE(RECEIVER_LIMIT_EXCEEDED, RECEIVER, ERROR, NONE, "A skin or a mesh is past a limit of the profile.",
         "Export it with fewer joints, influences or morph targets, or split it.")
SNW_RULE(RECEIVER_LACKS_EXTENSION, RECEIVER, ERROR, NONE,
         "The file requires an extension that the profile's receiver does not read.",
         "Export it without that extension.")
SNW_RULE(LOOP_SEAM, RECEIVER, ERROR, NONE,
         "The profile declares a clip a loop, but a channel ends elsewhere than it starts. A skeleton's "
         "travel over the ground does not count.",
         "Make the channel's last key equal to its first. If the clip is meant to travel, set `travels` for "
         "it in the profile.")
SNW_RULE(ANIMATION_MISSING, RECEIVER, ERROR, NONE, "The file lacks a clip that the profile requires.",
         "Export the clip under the name that the receiver expects.")
SNW_RULE(
    ANIMATION_ENTRY_UNMATCHED, RECEIVER, WARNING, NONE,
    "A name or pattern under the profile's `animations` matches no clip, so what it asks was not checked.",
    "Correct the name in the profile, or export the clip under that name.")
SNW_RULE(MODEL_SIZE_OUT_OF_RANGE, RECEIVER, ERROR, NONE,
         "The longest side of the model at rest is outside the profile's range.",
         "Export the model in metres, and check the scale of its top node.")
SNW_RULE(
    MODEL_AXIS_MISMATCH, RECEIVER, ERROR, NONE,
    "The model at rest is longest along another axis than the profile says. It probably lies on its side.",
    "Export the model with Y up.")
SNW_RULE(SKELETON_MISMATCH, RECEIVER, ERROR, NONE,
         "The file lacks joints that the profile lists, or has them under other parents.",
         "Use the agreed skeleton, with its names and its hierarchy, and export all of its bones.")
SNW_RULE(CLIP_LENGTH_OUT_OF_RANGE, RECEIVER, ERROR, NONE,
         "A clip's last key is outside the profile's range of lengths.",
         "Check the clip's frame range and the scene's frame rate.")
SNW_RULE(CLIP_TRAVEL_MISMATCH, RECEIVER, ERROR, NONE,
         "A clip travels where the profile wants it in place, or the reverse.",
         "Export the clip with or without root motion, as agreed. `sinew edit --in-place` takes travel out.")
SNW_RULE(NODE_OFF_POSITION, RECEIVER, ERROR, NONE,
         "At a time that the profile gives, a node is not where the profile says.",
         "Key the node at the agreed position at that time.")
SNW_RULE(JOINT_OUT_OF_RANGE, RECEIVER, ERROR, NONE,
         "A joint rotates further from its rest pose than the profile allows.",
         "Keep the joint within its range, between keys too.")
SNW_RULE(SPEED_EXCEEDED, RECEIVER, ERROR, NONE,
         "Evaluated from the file, a node moves or rotates faster than the profile allows.",
         "Give that part of the motion more time.")
SNW_RULE(FOOT_SLIDES, RECEIVER, ERROR, NONE,
         "While a foot is at its lowest, it moves further over the ground than the profile allows.",
         "Lock the foot while it is planted, or match the root's speed to the stride.")
SNW_RULE(BELOW_FLOOR, RECEIVER, ERROR, NONE, "A clip takes a vertex below the profile's floor.",
         "Raise the pose at that time.")
SNW_RULE(CLIPS_DO_NOT_JOIN, RECEIVER, ERROR, NONE,
         "A clip does not end in the pose that the next one starts in. The root's travel does not count.",
         "Copy the next clip's first pose to this clip's last frame.")
