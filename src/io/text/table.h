/* Text in aligned columns. Cells are made safe for a terminal as they are printed. */
#ifndef SNW_TEXT_TABLE_H
#define SNW_TEXT_TABLE_H

#include "io/text/text.h"

typedef struct snw_table {
    const char *alignments; /* 'l' or 'r' for each column, of 16 at most. */
    snw_text cells;         /* Row by row, each cell ending in NUL. Add to it, then call snw_table_next. */
} snw_table;

snw_table snw_table_make(const char *alignments);

/* Ends a cell. */
void snw_table_next(snw_table *table);

/* Adds to a cell, as printf does, and ends it. */
#define SNW_TABLE_CELL(table, ...) (snw_text_printf(&(table)->cells, __VA_ARGS__), snw_table_next(table))

/* A whole row, from its cells with a | between them. */
void snw_table_heading(snw_table *table, const char *cells);

/* Prints the table, indented, and frees it. A failure passes to `out`. */
void snw_table_print(snw_table *table, snw_text *out);

#endif
