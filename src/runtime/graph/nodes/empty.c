/* An empty node gives no pose. As a machine's state, it lets the layers below show. */
#include "runtime/graph/node_kind.h"

const snw_node_kind snw_empty_kind = {.name = "empty", .combiner = &snw_leaf_combiner, .is_empty = true};
