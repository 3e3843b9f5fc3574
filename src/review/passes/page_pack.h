#ifndef SNW_PASSES_PAGE_PACK_H
#define SNW_PASSES_PAGE_PACK_H

#include "io/text/text.h"
#include "sinew/asset.h"

/* Packs a model for a page's player, without its images if they make it too large. If it cannot be packed,
 * `pack` stays empty and `why_not` gets a sentence. Only memory fails the call. */
sinew_status snw_pack_for_page(const sinew_asset *asset, snw_text *pack, sinew_error *why_not,
                               sinew_error *error);

#endif
