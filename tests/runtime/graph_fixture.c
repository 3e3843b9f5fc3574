#include "runtime/graph_fixture.h"

#include <stdlib.h>
#include <string.h>

sinew_track graph_key(sinew_path path, uint32_t target, const float *value) {
    static const float start = 0;
    const bool is_property = path == SINEW_PATH_PROPERTY;
    return (sinew_track){.path = path,
                         .node = is_property ? 0 : target,
                         .index = is_property ? target : 0,
                         .key_count = 1,
                         .times = &start,
                         .values = value};
}

void graph_evaluate(const sinew_graph *graph, sinew_player *const *players, size_t first, size_t count,
                    sinew_pose *const *poses) {
    const size_t size = sinew_graph_scratch_size(graph);
    const sinew_scratch scratch = {memset(make_memory(size, 1), 0xFF, size), size};
    CHECK_OK(
        sinew_evaluate_players(players, first, count, &(sinew_output){.poses = poses}, scratch, &last_error));
    free(scratch.memory);
}
