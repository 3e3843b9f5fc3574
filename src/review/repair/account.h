/* The list of changes that an edit or a fix hands back. A failure of memory sticks in its arena. */
#ifndef SNW_REPAIR_ACCOUNT_H
#define SNW_REPAIR_ACCOUNT_H

#include "io/text/text.h"
#include "runtime/base/arena.h"
#include "sinew/edit.h"

typedef struct snw_account {
    snw_arena arena;
    sinew_edit edit;
    sinew_change *changes;
    size_t capacity;
} snw_account;

/* `code` is kept, and may be NULL. A `distance` that is not NaN ends the message. */
void snw_account_add(snw_account *account, const char *code, double distance, const char *format, ...)
    SNW_PRINTF(4);

/* What both calls share: their checks, and the account that they fill in. */
sinew_status snw_account_create(const sinew_source *source, sinew_writer writer, snw_account **out,
                                sinew_error *error);

/* If all went well, and `file` loads, gives it to the writer and the account to the caller. Otherwise frees
 * the account. */
sinew_status snw_account_finish(snw_account *account, sinew_status status, const sinew_source *source,
                                const snw_text *file, sinew_writer writer, sinew_edit **out,
                                sinew_error *error);

/* The options for loading a result of `source` from memory. */
sinew_load_options snw_result_options(const sinew_source *source);

#endif
