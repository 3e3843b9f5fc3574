/* The module has one thread. No other starts, so a caller does the work itself. */
#ifndef SNW_WASM_PTHREAD_H
#define SNW_WASM_PTHREAD_H

#include <errno.h>
#include <sys/types.h>

#define PTHREAD_MUTEX_INITIALIZER \
    { 0 }
#define pthread_create(thread, attributes, start, user) ((void)(thread), (void)(start), EAGAIN)
#define pthread_join(thread, result) ((void)(thread))
#define pthread_mutex_lock(mutex) ((void)(mutex))
#define pthread_mutex_unlock(mutex) ((void)(mutex))

#endif
