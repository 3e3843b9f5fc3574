#include_next <unistd.h>

/* It only names a temporary file, and a name that is taken is passed over. */
#define getpid() 0
/* WASI has no modes. The host keeps the mode of a file that it replaces. */
#define fchmod(descriptor, mode) 0
