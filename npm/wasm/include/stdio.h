#include_next <stdio.h>

#define flockfile(stream) ((void)0)
#define funlockfile(stream) ((void)0)
