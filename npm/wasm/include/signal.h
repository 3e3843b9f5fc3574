/* No signal reaches the module. */
#ifndef SNW_WASM_SIGNAL_H
#define SNW_WASM_SIGNAL_H

#include <sys/select.h> /* sigset_t */

enum {
    SIGHUP = 1,
    SIGINT,
    SIGTERM,
    SA_RESETHAND
};
#define SIG_IGN ((void (*)(int))1)

struct sigaction {
    void (*sa_handler)(int);
    int sa_flags;
};

static inline int sigaction(int number, const struct sigaction *action, struct sigaction *before) {
    return -1;
}

#define signal(number, handler) ((void)0)
#define raise(number) ((void)(number))
#define sigfillset(set) ((void)(set))
#define pthread_sigmask(how, set, before) ((void)(set))

#endif
