/* The rules on the file itself: SNW_RULE(code, pass, severity, effect on loading, explanation, fix).
 * A fault that the Khronos validator knows has its code. Include this with SNW_RULE defined. */
SNW_RULE(NOT_GLTF, FILE, ERROR, REFUSE_UNSUPPORTED, "The content is neither glTF's JSON nor a GLB.",
         "Export the model as glTF 2.0, or fetch the real file if this one only stands for it.")
SNW_RULE(INVALID_JSON, FILE, ERROR, REFUSE,
         "The text is not JSON in UTF-8. A byte order mark or NUL padding is read all the same.",
         "Mend the text at the place given, or export the file again.")
SNW_RULE(GLB_INVALID_MAGIC, FILE, ERROR, REFUSE_UNSUPPORTED, "A GLB starts with the bytes glTF.",
         "Export the file again.")
SNW_RULE(GLB_INVALID_VERSION, FILE, ERROR, REFUSE_UNSUPPORTED, "The GLB container is not of version 2.",
         "Convert the model to glTF 2.0.")
SNW_RULE(GLB_UNEXPECTED_END_OF_HEADER, FILE, ERROR, REFUSE, "The file ends inside the GLB header.",
         "Get a whole copy of the file.")
SNW_RULE(GLB_UNEXPECTED_END_OF_CHUNK_HEADER, FILE, ERROR, REFUSE,
         "The file ends inside the header of a chunk.", "Get a whole copy of the file.")
SNW_RULE(GLB_UNEXPECTED_END_OF_CHUNK_DATA, FILE, ERROR, REFUSE, "The file ends inside a chunk.",
         "Get a whole copy of the file.")
SNW_RULE(GLB_LENGTH_TOO_SMALL, FILE, ERROR, REFUSE,
         "The length in the GLB header leaves no room for a chunk.", "Export the file again.")
SNW_RULE(GLB_LENGTH_MISMATCH, FILE, ERROR, WARN, "The length in the GLB header is not that of the file.",
         "Check that the file was copied whole, with nothing appended.")
SNW_RULE(GLB_CHUNK_TOO_BIG, FILE, ERROR, WARN, "A chunk ends past the length in the GLB header.",
         "Export the file again.")
SNW_RULE(GLB_CHUNK_LENGTH_UNALIGNED, FILE, ERROR, WARN, "A chunk's length is not a multiple of 4.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(GLB_EMPTY_CHUNK, FILE, ERROR, REFUSE, "The JSON chunk is empty.", "Export the file again.")
SNW_RULE(GLB_DUPLICATE_CHUNK, FILE, ERROR, WARN,
         "A GLB has one JSON chunk and at most one binary chunk. The first of each is read.",
         "Export the file again.")
SNW_RULE(GLB_UNEXPECTED_FIRST_CHUNK, FILE, ERROR, REFUSE, "The first chunk of a GLB is not its JSON.",
         "Export the file again.")
SNW_RULE(UNKNOWN_ASSET_MAJOR_VERSION, FILE, ERROR, REFUSE_UNSUPPORTED, "The file is not glTF 2.",
         "Convert the model to glTF 2.0.")
SNW_RULE(
    REQUIRED_EXTENSION_UNSUPPORTED, FILE, WARNING, REFUSE_UNSUPPORTED,
    "The file requires an extension that sinew does not know, and that may change its nodes or its data.",
    "Export the model without that extension.")
SNW_RULE(REQUIRED_EXTENSION_IGNORED, FILE, INFO, WARN,
         "The file requires an extension that only changes how it looks.",
         "Check that the renderer supports it.")
SNW_RULE(TYPE_MISMATCH, FILE, ERROR, SPOIL, "A property has the wrong JSON type.",
         "Give it the type that the specification names.")
SNW_RULE(ARRAY_TYPE_MISMATCH, FILE, ERROR, SPOIL, "An item of an array has the wrong JSON type.",
         "Give it the type that the specification names.")
SNW_RULE(UNDEFINED_PROPERTY, FILE, ERROR, SPOIL, "A property that the specification requires is missing.",
         "Add the property.")
SNW_RULE(INVALID_INDEX, FILE, ERROR, SPOIL, "An index is negative.",
         "Leave the property out where it refers to nothing.")
SNW_RULE(UNRESOLVED_REFERENCE, FILE, ERROR, SPOIL, "An index names an object that the file lacks.",
         "Correct the index, or export the missing object too.")
SNW_RULE(VALUE_NOT_IN_RANGE, FILE, ERROR, SPOIL, "A number is outside the range that its property allows.",
         "Correct the number.")
SNW_RULE(VALUE_NOT_IN_LIST, FILE, WARNING, SPOIL,
         "A value is none of those that the specification lists. An unknown interpolation plays as LINEAR, "
         "and a channel with an unknown path is skipped.",
         "Use one of the listed values; they are case-sensitive.")
SNW_RULE(ARRAY_LENGTH_NOT_IN_LIST, FILE, ERROR, SPOIL, "An array has the wrong number of items.",
         "Give one number for each component.")
SNW_RULE(EMPTY_ENTITY, FILE, ERROR, WARN, "An array that needs at least one item is empty.",
         "Fill it, or remove the object that has it.")
SNW_RULE(DUPLICATE_ELEMENTS, FILE, ERROR, WARN, "A list names one node twice.", "Remove the repeat.")
SNW_RULE(INVALID_URI, FILE, ERROR, REFUSE,
         "A URI is malformed. A backslash is read as a slash, and a bare percent sign as itself.",
         "Use forward slashes, write a percent sign as %25, and encode a data: URI in base64.")
SNW_RULE(URI_NOT_ALLOWED, FILE, ERROR, REFUSE_IO,
         "A URI points to the network, or outside the folder that may be read.",
         "Put the file beside the model, or name a wider root.")
SNW_RULE(IO_ERROR, FILE, ERROR, REFUSE_IO, "A file that the model needs cannot be read.",
         "Deliver the .bin files with the model, or export a GLB.")
SNW_RULE(BUFFER_MISSING_GLB_DATA, FILE, ERROR, REFUSE,
         "A buffer has no URI, and no binary chunk holds its data.", "Get a whole copy of the file.")
SNW_RULE(BUFFER_BYTE_LENGTH_MISMATCH, FILE, ERROR, REFUSE, "A buffer's data is shorter than its byteLength.",
         "Check that the data is whole, and from the same export as the JSON.")
SNW_RULE(BUFFER_VIEW_TOO_LONG, FILE, ERROR, SPOIL, "A buffer view ends past its buffer.",
         "Export the file again.")
SNW_RULE(BUFFER_VIEW_INVALID_BYTE_STRIDE, FILE, ERROR, WARN,
         "A view of sparse data has a byteStride. The data is read tightly packed.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(MESHOPT_INVALID, FILE, ERROR, SPOIL,
         "Compressed data is damaged, or does not fit its mode, filter, stride and count.",
         "Compress the model again.")
SNW_RULE(
    MESHOPT_UNSUPPORTED, FILE, WARNING, REFUSE_UNSUPPORTED,
    "Compressed data needs a newer meshoptimizer than this build has, and the file has no fallback buffer.",
    "Compress with EXT_meshopt_compression, add a fallback, or build sinew with a newer meshoptimizer.")
SNW_RULE(ACCESSOR_TOO_LONG, FILE, ERROR, SPOIL, "An accessor's elements end past its buffer view.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_SMALL_BYTESTRIDE, FILE, ERROR, SPOIL,
         "A view's byteStride is less than the size of the accessor's elements.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE, FILE, ERROR, SPOIL,
         "An accessor has more sparse entries than elements.", "Export the file again.")
SNW_RULE(ACCESSOR_SPARSE_INDEX_OOB, FILE, ERROR, SPOIL, "A sparse index is past the accessor's last element.",
         "Export the file again.")
SNW_RULE(ACCESSOR_SPARSE_INDICES_NON_INCREASING, FILE, ERROR, WARN,
         "Sparse indices do not rise. They are applied in the order given.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_INVALID_FLOAT, VALUES, ERROR, SPOIL, "The data holds a NaN or an infinity.",
         "Find the key or the bone in the authoring tool; a scale of zero is a common cause.")
SNW_RULE(ACCESSOR_MIN_MISMATCH, VALUES, ERROR, WARN,
         "The declared min is not the least value of the data. The data is trusted.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_MAX_MISMATCH, VALUES, ERROR, WARN,
         "The declared max is not the greatest value of the data. The data is trusted.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(NODE_LOOP, FILE, ERROR, REFUSE, "A node is its own ancestor.", "Remove one link of the loop.")
SNW_RULE(NODE_PARENT_OVERRIDE, FILE, ERROR, REFUSE, "A node is the child of two nodes.",
         "Give each parent a node of its own; they can share a mesh.")
SNW_RULE(SCENE_NON_ROOT_NODE, FILE, ERROR, WARN,
         "A scene lists a node that has a parent. The node keeps its parent.", "List only roots in a scene.")
SNW_RULE(NODE_MATRIX_TRS, FILE, ERROR, WARN,
         "A node has a matrix, and a translation, rotation or scale too. The matrix is used.",
         "Keep one form; an animated node needs translation, rotation and scale.")
SNW_RULE(ROTATION_NON_UNIT, VALUES, ERROR, WARN, "A node's rotation is not of unit length. It is normalised.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(NODE_WEIGHTS_INVALID, SKIN, ERROR, WARN,
         "A node's weights are not one for each morph target. Missing ones are 0.",
         "Give one weight for each target.")
SNW_RULE(MESH_INVALID_WEIGHTS_COUNT, SKIN, ERROR, WARN,
         "A mesh's weights are not one for each morph target. Missing ones are 0.",
         "Give one weight for each target.")
SNW_RULE(MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT, SKIN, ERROR, WARN,
         "The primitives of a mesh differ in their number of morph targets. The largest number is used.",
         "Give every primitive the same targets, in the same order.")
SNW_RULE(SKIN_IBM_INVALID_FORMAT, SKIN, ERROR, SPOIL, "Inverse bind matrices are not float MAT4.",
         "Export the file again.")
SNW_RULE(INVALID_IBM_ACCESSOR_COUNT, SKIN, ERROR, SPOIL,
         "A skin has fewer inverse bind matrices than joints.", "Export the file again.")
SNW_RULE(SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE, SKIN, ERROR, WARN,
         "The view of the inverse bind matrices has a byteStride. It is honoured.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT, TIMES, ERROR, SPOIL,
         "Key times are not float SCALAR.", "Store the times as 32-bit floats, in seconds.")
SNW_RULE(ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS, TIMES, ERROR, WARN,
         "The accessor of the key times lacks min or max, from which some players take the duration.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS, TIMES, ERROR, WARN,
         "A CUBICSPLINE sampler has one key. It plays as a constant.", "Use STEP for a single key.")
SNW_RULE(ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE, VALUES, ERROR, WARN,
         "A view of animation data has a byteStride. It is honoured.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_ANIMATION_INPUT_NEGATIVE, TIMES, ERROR, WARN,
         "A key time is negative. The clip still starts at 0.",
         "Shift the keys so that the first is at 0 or later.")
SNW_RULE(
    ACCESSOR_ANIMATION_INPUT_NON_INCREASING, TIMES, ERROR, SPOIL,
    "A key time is not after the one before it. Equal times play as a jump; falling times cannot be played.",
    "Sort the keys and remove repeats. Use STEP for a jump.")
SNW_RULE(ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT, VALUES, ERROR, SPOIL,
         "The type or the components of the values do not suit the channel's target.",
         "Use float VEC3 for translation and scale, VEC4 for rotation, and SCALAR for weights.")
SNW_RULE(ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT, VALUES, ERROR, SPOIL,
         "The number of values does not fit the number of keys.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, VALUES, ERROR, WARN,
         "A rotation key is not of unit length. Rotations are normalised.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ANIMATION_DUPLICATE_TARGETS, TARGET, ERROR, WARN,
         "Two channels of an animation drive the same property of a node. The last wins.",
         "Remove one of them.")
SNW_RULE(
    ANIMATION_CHANNEL_TARGET_NODE_MATRIX, TARGET, ERROR, WARN,
    "A channel moves a node that has a matrix. The matrix is split into its parts, and the channel plays.",
    "Give the node a translation, rotation and scale instead.")
SNW_RULE(ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS, TARGET, ERROR, WARN,
         "A channel drives the weights of a node without morph targets. It is skipped.",
         "Export the morph targets, or remove the channel.")
SNW_RULE(CHANNEL_WITHOUT_TARGET, TARGET, INFO, WARN,
         "A channel names neither a node nor a pointer. It is skipped.",
         "Export the node that it animates, or remove the channel.")
SNW_RULE(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE, TARGET, ERROR, WARN,
         "A channel has both a pointer and a node. The pointer is followed.", "Remove the node.")
SNW_RULE(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH, TARGET, ERROR, WARN,
         "A channel has a pointer, but another path. The pointer is followed.", "Set the path to pointer.")
SNW_RULE(BUFFER_WITHOUT_DATA, FILE, WARNING, REFUSE,
         "A buffer has no URI, so its data cannot be read or checked. Only an extension can give such a "
         "buffer a meaning.",
         "Ask for an export that has its data: a GLB, or a .gltf with its .bin files.")
SNW_RULE(UNSATISFIED_DEPENDENCY, FILE, ERROR, NONE, "A property is given without another that it needs.",
         "Add the missing property, or remove this one.")
SNW_RULE(UNEXPECTED_EXTENSION_OBJECT, FILE, ERROR, NONE,
         "An extension is on an object that it does not apply to, where players ignore it.",
         "Move it to the object that the extension names.")
SNW_RULE(ACCESSOR_OFFSET_ALIGNMENT, FILE, ERROR, NONE,
         "An accessor's byteOffset is not a multiple of its component's size. Players that view the bytes in "
         "place refuse it.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_TOTAL_OFFSET_ALIGNMENT, FILE, ERROR, NONE,
         "An accessor's data does not start at a multiple of its component's size. Players that view the "
         "bytes in place refuse it.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(
    ACCESSOR_USAGE_OVERRIDE, FILE, ERROR, NONE,
    "One accessor serves two roles, such as key times and key values. A player may store each kind apart.",
    "Give each role an accessor of its own, and turn off any merging of equal accessors.")
SNW_RULE(ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND, VALUES, ERROR, NONE,
         "The data goes below the declared min. A player that trusts min may cut a clip short, or cull a "
         "mesh that is in view.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND, VALUES, ERROR, NONE,
         "The data goes above the declared max. A player that trusts max may cut a clip short, or cull a "
         "mesh that is in view.",
         "The exporter is at fault, and not the model: export it again with a newer one.")
SNW_RULE(NODE_MATRIX_NON_TRS, FILE, ERROR, NONE,
         "A node's matrix is not a translation, rotation and scale. A player that splits it into those shows "
         "another shape.",
         "Apply the shear to the mesh before export; it often comes of a rotated child under an unevenly "
         "scaled parent.")
SNW_RULE(UNUSED_OBJECT, TARGET, INFO, NONE, "No channel uses a sampler, so its keys are never played.",
         "Check that no channel was lost in the export; otherwise remove the sampler.")
SNW_RULE(INCOMPLETE_EXTENSION_SUPPORT, TARGET, INFO, NONE,
         "A channel animates through a pointer. Its target, format and count are checked, but not that every "
         "value is one that the property allows.",
         "Check that the receiver plays KHR_animation_pointer, and look at the result there.")
SNW_RULE(ANIMATION_CHANNEL_TARGET_NODE_SKIN, TARGET, WARNING, NONE,
         "A channel moves a node that has a skinned mesh. Such a mesh follows its joints alone, and ignores "
         "the node.",
         "Animate the root joint, or a node above the joints.")
SNW_RULE(ACCESSOR_INVALID_IBM, SKIN, ERROR, NONE,
         "The last row of an inverse bind matrix is not exactly 0 0 0 1. Players differ in whether they use "
         "that row.",
         "Set the last row to 0 0 0 1. If it holds a translation, the matrix is transposed.")
SNW_RULE(
    SKIN_NO_COMMON_ROOT, SKIN, ERROR, NONE,
    "The joints of a skin are in separate trees of nodes, so an importer cannot make one skeleton of them.",
    "Put all the root joints under one node.")
SNW_RULE(SKIN_SKELETON_INVALID, SKIN, ERROR, NONE, "A skin's skeleton is not a common root of its joints.",
         "Name a node that is, or is above, every joint; or leave skeleton out.")
SNW_RULE(NODE_SKIN_WITH_NON_SKINNED_MESH, SKIN, ERROR, NONE,
         "A node has a skin, but its mesh has no joints and weights for the skin to act on.",
         "Export the mesh with its skin weights, or remove the skin from the node.")
SNW_RULE(NODE_SKIN_NO_SCENE, SKIN, ERROR, NONE,
         "A scene has a skinned mesh but not its joints, so nothing there poses the mesh.",
         "Add the root of the joints to every scene that has the mesh.")
SNW_RULE(NODE_SKINNED_MESH_WITHOUT_SKIN, SKIN, WARNING, NONE,
         "A mesh has joints and weights, but its node has no skin, so it stays rigid.",
         "Export the skeleton with the mesh, or export the mesh without weights.")
SNW_RULE(
    NODE_SKINNED_MESH_LOCAL_TRANSFORMS, SKIN, WARNING, NONE,
    "A node with a skinned mesh has a transform. The specification ignores it, yet some players apply it.",
    "Apply the transform to the mesh before export, or move it to the root joint.")
SNW_RULE(NODE_SKINNED_MESH_PARENT_TRANSFORMS, SKIN, WARNING, NONE,
         "An ancestor of a skinned mesh has a transform. It moves the mesh only as far as it moves the "
         "joints, so this is a note if it is above them all.",
         "If the mesh does not follow that node, put the skeleton under it too, or apply its transform "
         "before export.")
SNW_RULE(NODE_SKINNED_MESH_NON_ROOT, SKIN, INFO, NONE,
         "A node with a skinned mesh has a parent. Moving the parent moves the mesh only through its joints.",
         "Nothing, unless the mesh should follow its parent and does not; then put the skeleton under that "
         "parent too.")
SNW_RULE(ACCESSOR_JOINTS_INDEX_OOB, SKIN, ERROR, WARN,
         "A vertex names a joint that the mesh's smallest skin lacks.",
         "Export every joint that has weights, or bind the mesh again.")
SNW_RULE(ACCESSOR_JOINTS_INDEX_DUPLICATE, SKIN, ERROR, NONE, "A vertex gives weight to one joint twice.",
         "Add the two weights into one.")
SNW_RULE(ACCESSOR_JOINTS_USED_ZERO_WEIGHT, SKIN, WARNING, NONE,
         "A vertex names a joint other than 0 with a weight of 0. The shape is the same, but the data "
         "compresses worse.",
         "Nothing looks different. Clean the mesh's zero weights before export.")
SNW_RULE(ACCESSOR_WEIGHTS_NEGATIVE, SKIN, ERROR, WARN, "A vertex has a negative skin weight.",
         "Clamp the weights at 0, and normalise them.")
SNW_RULE(ACCESSOR_WEIGHTS_NON_NORMALIZED, SKIN, ERROR, WARN,
         "The skin weights of a vertex do not sum to 1. Where a player does not normalise them, the vertex "
         "is misplaced. Negative weights, repeats and missing joints do not count.",
         "Limit the number of weights on each vertex, then normalise them all, and export again.")
SNW_RULE(MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH, SKIN, ERROR, SPOIL,
         "A primitive's JOINTS_n and WEIGHTS_n do not come in pairs.",
         "Export both attributes of every set, numbered from 0.")
SNW_RULE(MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT, SKIN, ERROR, SPOIL,
         "An attribute is stored in a format that glTF does not allow.",
         "Store positions and normals as VEC3, joints as VEC4 of unsigned bytes or shorts, and weights as "
         "float VEC4.")
SNW_RULE(MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, SKIN, ERROR, SPOIL,
         "The attributes of a primitive differ in their number of vertices.", "Export the mesh again.")
SNW_RULE(MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR, SKIN, ERROR, WARN,
         "A morph target changes an attribute that its primitive lacks.",
         "Export that attribute for the mesh too, or leave it out of the targets.")
SNW_RULE(MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT, SKIN, ERROR, SPOIL,
         "A morph target has not one element for each vertex of its primitive.",
         "Make the targets again after any change to the mesh's vertices.")
SNW_RULE(MESH_UNUSABLE, SKIN, ERROR, SPOIL, "A mesh has bad indices, or too many vertices.",
         "Export the mesh again.")
SNW_RULE(DRACO_INVALID, SKIN, ERROR, SPOIL, "A mesh's Draco data is damaged.", "Compress the mesh again.")
SNW_RULE(DRACO_UNSUPPORTED, SKIN, WARNING, SPOIL, "A mesh needs Draco, which this build lacks.",
         "Build sinew with Draco, or export the mesh uncompressed.")
SNW_RULE(UNUSED_MESH_WEIGHTS, SKIN, INFO, NONE,
         "A mesh has default morph weights, but every node that uses it has its own.",
         "Check that the nodes' weights are the ones meant; the mesh's can go.")
SNW_RULE(POINTER_UNRESOLVED, TARGET, ERROR, WARN,
         "A pointer names nothing that can be animated. It plays as a property all the same.",
         "Correct the pointer, or write out the object that it points into.")
SNW_RULE(POINTER_OVERLAP, TARGET, ERROR, WARN,
         "Two channels of an animation drive one property, at least one by a pointer. The last wins.",
         "Remove one of them.")
SNW_RULE(POINTER_NEEDS_STEP, INTERPOLATION, ERROR, WARN,
         "A boolean is animated with an interpolation other than STEP. It steps.", "Declare STEP.")
