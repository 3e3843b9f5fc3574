#ifndef CLI_SHELL_WINDOWS_H
#define CLI_SHELL_WINDOWS_H

/* On Windows, makes the standard streams binary and the console UTF-8, and gives paths among the words
 * forward slashes. Elsewhere it does nothing. */
void cli_prepare_system(int count, char **words);

#endif
