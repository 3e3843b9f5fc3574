/* The part of a readable report that says what a file declares. */
#ifndef SNW_REVIEW_REPORT_DECLARED_H
#define SNW_REVIEW_REPORT_DECLARED_H

#include "review/report/page.h"
#include "review/report/report.h"

void snw_page_declared(snw_page *page, const sinew_review *review, bool every_channel);

#endif
