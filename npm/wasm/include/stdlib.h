#include_next <stdlib.h>

#ifndef __cplusplus
char *realpath(const char *path, char *resolved);
#endif
