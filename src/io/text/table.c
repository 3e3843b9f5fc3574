#include "io/text/table.h"

#include "io/text/escape.h"

#include <string.h>

enum {
    MOST_COLUMNS = 16,
    WIDEST_COLUMN = 64, /* A wider cell pushes its own row along, and no other. */
    GAP = 2
};

snw_table snw_table_make(const char *alignments) {
    return (snw_table){.alignments = alignments, .cells = snw_text_make(NULL)};
}

void snw_table_next(snw_table *table) {
    snw_text_char(&table->cells, '\0');
}

void snw_table_heading(snw_table *table, const char *cells) {
    for (; *cells; cells++) {
        snw_text_bytes(&table->cells, *cells == '|' ? "" : cells, 1);
    }
    snw_table_next(table);
}

void snw_table_print(snw_table *table, snw_text *out) {
    const size_t columns = strlen(table->alignments);
    const char *first = snw_text_string(&table->cells);
    const char *end = first + table->cells.size;
    size_t widths[MOST_COLUMNS] = {0};
    size_t column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1, column = (column + 1) % columns) {
        const size_t width = snw_terminal_width(cell);
        widths[column] = width > widths[column] && width <= WIDEST_COLUMN ? width : widths[column];
    }
    size_t pending = 0; /* Spaces wait for the next text, so that no line ends in them. */
    column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1, column = (column + 1) % columns) {
        const size_t width = snw_terminal_width(cell);
        const size_t padding = width < widths[column] ? widths[column] - width : 0;
        const bool right = table->alignments[column] == 'r';
        pending += GAP + (right ? padding : 0);
        if (*cell) {
            snw_text_repeat(out, ' ', pending);
            snw_text_terminal(out, cell);
            pending = 0;
        }
        pending += right ? 0 : padding;
        if (column + 1 == columns) {
            snw_text_char(out, '\n');
            pending = 0;
        }
    }
    snw_text_finish(&table->cells, out);
}
