/* The few atomic operations that objects shared between threads need. MSVC has no <stdatomic.h>. */
#ifndef SNW_BASE_ATOMIC_H
#define SNW_BASE_ATOMIC_H

#include <stdbool.h>

typedef struct snw_atomic {
    long value;
} snw_atomic;

/* clang-format off */
#if defined(__GNUC__) || defined(__clang__)
static inline long snw_atomic_load(const snw_atomic *a) { return __atomic_load_n(&a->value, __ATOMIC_ACQUIRE); }
static inline void snw_atomic_store(snw_atomic *a, long value) { __atomic_store_n(&a->value, value, __ATOMIC_RELEASE); }
static inline long snw_atomic_exchange(snw_atomic *a, long value) { return __atomic_exchange_n(&a->value, value, __ATOMIC_ACQ_REL); }
static inline long snw_atomic_add(snw_atomic *a, long value) { return __atomic_add_fetch(&a->value, value, __ATOMIC_ACQ_REL); }
#else
#include <intrin.h>
static inline long snw_atomic_load(const snw_atomic *a) { return _InterlockedOr((long *)&a->value, 0); }
static inline void snw_atomic_store(snw_atomic *a, long value) { _InterlockedExchange(&a->value, value); }
static inline long snw_atomic_exchange(snw_atomic *a, long value) { return _InterlockedExchange(&a->value, value); }
static inline long snw_atomic_add(snw_atomic *a, long value) { return _InterlockedExchangeAdd(&a->value, value) + value; }
#endif
/* clang-format on */

/* A spin lock, for the caches that a call on a const object fills in. */
static inline void snw_lock(snw_atomic *lock) {
    while (snw_atomic_exchange(lock, 1)) {
    }
}

static inline void snw_unlock(snw_atomic *lock) {
    snw_atomic_store(lock, 0);
}

#endif
