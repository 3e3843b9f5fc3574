/* What the readers of a profile's keys share. */
#ifndef SNW_PASSES_PROFILE_READER_H
#define SNW_PASSES_PROFILE_READER_H

#include "review/passes/profile.h"

typedef struct snw_key_reader {
    sinew_profile *profile;
    sinew_error *error;
    const char *file;       /* For messages. */
    const char *key, *part; /* The top-level key being read, and the member within it or NULL. */
} snw_key_reader;

/* Fails with a message that names the key, and ends in `problem`. */
sinew_status snw_refuse_key(const snw_key_reader *in, const char *problem);
sinew_status snw_need_type(const snw_key_reader *in, snw_json value, snw_json_type type);

/* Finds `word` among `choices`. A failure starts with `problem`, and gives the nearest choice or else all. */
sinew_status snw_choose_word(const snw_key_reader *in, const char *word, const char *const *choices,
                             const char *problem, uint32_t *out);
sinew_status snw_choose_value(const snw_key_reader *in, snw_json value, const char *const *choices,
                              uint32_t *out);
sinew_status snw_read_name_or_index(const snw_key_reader *in, snw_json value, const char **out);
sinew_status snw_read_answer(const snw_key_reader *in, snw_json value, snw_answer *out);

/* profile_motion.c */
sinew_status snw_read_clip_rule(const snw_key_reader *in, snw_json object, snw_clip_rule *clip);
sinew_status snw_read_range(const snw_key_reader *in, snw_json value, snw_requirement *out);
sinew_status snw_read_axis(const snw_key_reader *in, snw_json value, uint32_t *out);
sinew_status snw_read_joints(snw_key_reader *in, snw_json value);

#endif
