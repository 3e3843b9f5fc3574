/* The whole runtime library. Include the headers of sinew-gltf by name: sinew/compress.h, sinew/gltf.h,
 * sinew/graph_file.h, sinew/motion.h, sinew/retarget.h, sinew/review.h and sinew/edit.h. */
#ifndef SINEW_SINEW_H
#define SINEW_SINEW_H

#include "sinew/asset.h"
#include "sinew/bind.h"
#include "sinew/builder.h"
#include "sinew/character.h"
#include "sinew/clip.h"
#include "sinew/color.h"
#include "sinew/core.h"
#include "sinew/curve.h"
#include "sinew/detail.h"
#include "sinew/easing.h"
#include "sinew/evaluate.h"
#include "sinew/gpu.h"
#include "sinew/graph.h"
#include "sinew/graph_builder.h"
#include "sinew/humanoid.h"
#include "sinew/ik.h"
#include "sinew/mesh.h"
#include "sinew/pack.h"
#include "sinew/player.h"
#include "sinew/pose.h"
#include "sinew/rig.h"
#include "sinew/skin.h"
#include "sinew/target.h"

#endif
