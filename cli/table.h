/* Text in aligned columns. Cells are made safe for a terminal as they are printed. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "text/text.h"

typedef struct cli_table {
    const char *alignments; /* 'l' or 'r' for each column, of 16 at most. */
    snw_text cells;         /* Row by row, each cell ending in NUL. Add to it, then call cli_table_next. */
} cli_table;

cli_table cli_table_make(const char *alignments);

/* Ends a cell. */
void cli_table_next(cli_table *table);

/* Adds to a cell, as printf does, and ends it. */
#define CLI_TABLE_CELL(table, ...) (snw_text_printf(&(table)->cells, __VA_ARGS__), cli_table_next(table))

/* A whole row, from its cells with a | between them. */
void cli_table_heading(cli_table *table, const char *cells);

/* Prints the table, indented, and frees it. A failure passes to `out`. */
void cli_table_print(cli_table *table, snw_text *out);

#endif
