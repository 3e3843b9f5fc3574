/* The clips of a pack: compressing them, and the account of their bytes and errors. */
#ifndef CLI_COMPRESS_H
#define CLI_COMPRESS_H

#include "io/text/emit.h"
#include "shell/command.h"
#include "sinew/compress.h"
#include "sinew/pack.h"

typedef struct cli_packed_clip {
    const char *name;
    const sinew_clip *source; /* NULL for an animation that is unavailable. */
    sinew_clip *result;       /* NULL without a tolerance. */
    sinew_gap gap;
    sinew_error error;
    double fraction; /* Of its work, that is done. */
} cli_packed_clip;

typedef struct cli_packed_clips {
    const char *path;
    const sinew_asset *asset;
    double tolerance;       /* 0: they stay as they are. */
    cli_packed_clip *items; /* The pack's animations, and then the clips that only its graphs play. */
    uint32_t count, animation_count;
} cli_packed_clips;

/* Lists the clips of `contents`. With a tolerance it compresses them, and gives `contents` its replacements.
 */
sinew_status cli_prepare_clips(cli_call *call, cli_packed_clips *clips, sinew_pack_contents *contents);
void cli_free_clips(const cli_packed_clips *clips);

/* Members of the open object; and a table with a line of totals. */
void cli_emit_clips(snw_emitter *json, const cli_packed_clips *clips);
void cli_print_clips(snw_text *out, const cli_packed_clips *clips);

#endif
