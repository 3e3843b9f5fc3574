/* Says what each finding means for the file, and which command repairs it. */
#include "review/passes/passes.h"
#include "review/repair/table.h"

/* One word for a POSIX shell, which no program takes for a flag. */
static const char *shell_word(snw_reviewer *reviewer, const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+,@";
    path = *path == '-' ? snw_format(reviewer, "./%s", path) : path;
    if (*path && !path[strspn(path, plain)]) {
        return path;
    }
    char *inner = snw_arena_zeroed(&reviewer->scratch, strlen(path) + 1, 4);
    for (char *end = inner; end && *path; path++) {
        if (*path == '\'') {
            *end++ = '\'';
            *end++ = '\\';
            *end++ = '\'';
        }
        *end++ = *path;
    }
    return snw_format(reviewer, "'%s'", inner ? inner : "");
}

const char *snw_command(snw_reviewer *reviewer, const char *verb, const char *ending) {
    const char *path = reviewer->review->path;
    const char *dot = strrchr(path, '.');
    const size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return snw_format(reviewer, "sinew %s %s -o %s", verb, shell_word(reviewer, path),
                      shell_word(reviewer, snw_format(reviewer, "%.*s%s", (int)stem, path, ending)));
}

/* The loader's table holds the rules of glTF, and its errors are breaches of them. An invalid file plays as
 * it is meant to unless the loader has to work round the fault. */
static void classify(snw_review_finding *finding) {
    const bool is_of_gltf = snw_rules[finding->rule].code != NULL;
    const sinew_severity usual = snw_review_rules[finding->rule].severity;
    finding->shown.invalid =
        is_of_gltf && usual == SINEW_SEVERITY_ERROR && finding->rule != SNW_URI_NOT_ALLOWED;
    switch (finding->rule) {
    case SNW_ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE:
    case SNW_SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE:
    case SNW_GLB_CHUNK_LENGTH_UNALIGNED:
    case SNW_ACCESSOR_JOINTS_USED_ZERO_WEIGHT:
    case SNW_FILE_TOO_LARGE:
        break;
    case SNW_ACCESSOR_INVALID_IBM:
    case SNW_NODE_SKIN_NO_SCENE:
    case SNW_NODE_SKIN_WITH_NON_SKINNED_MESH:
    case SNW_NODE_MATRIX_NON_TRS:
        finding->shown.affects_playback = true; /* Players differ on these. */
        break;
    default:
        finding->shown.affects_playback = finding->shown.invalid
                                              ? finding->effect != SNW_EFFECT_NONE
                                              : usual != SINEW_SEVERITY_INFO && !finding->is_minor;
    }
}

void snw_advise(snw_reviewer *reviewer) {
    struct {
        const char *command, *fix;
    } made[SNW_RULE_COUNT][2] = {0};
    sinew_review *review = reviewer->review;
    for (size_t i = 0; i < review->finding_count; i++) {
        snw_review_finding *finding = &review->findings[i];
        classify(finding);
        const bool can_repair = reviewer->asset && (finding->effect < SNW_EFFECT_SPOIL ||
                                                    finding->shown.animation == SINEW_NONE ||
                                                    review->animations[finding->shown.animation].playable);
        const snw_repair *repair =
            can_repair ? snw_find_repair(finding->rule, finding->shown.pointer, NULL) : NULL;
        if (!repair) {
            continue;
        }
        const char **command = &made[finding->rule][finding->needs_frame_rate].command;
        const char **fix = &made[finding->rule][finding->needs_frame_rate].fix;
        if (!*command) {
            *command = snw_command(reviewer, "fix", ".fixed.glb");
            if (!snw_is_default_repair(repair)) {
                *command = snw_format(reviewer, "%s --code %s%s", *command, finding->shown.code,
                                      finding->needs_frame_rate ? " --fps N" : "");
            }
            *fix = snw_format(reviewer, "%s Or run: %s", finding->shown.fix, *command);
        }
        finding->shown.command = *command;
        finding->shown.fix = *fix;
    }
}
