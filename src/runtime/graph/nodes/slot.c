/* A slot is a leaf whose clip or pose belongs to each player: see runtime/player/slots.c. */
#include "runtime/graph/node_kind.h"

const snw_node_kind snw_slot_kind = {.name = "slot", .combiner = &snw_leaf_combiner, .is_slot = true};
