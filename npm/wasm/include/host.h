/* Marks the functions that cross between C and the JavaScript in npm/src. */
#ifndef SNW_WASM_HOST_H
#define SNW_WASM_HOST_H

#define SNW_IMPORT(name) __attribute__((import_module("host"), import_name(name)))

/* An exported function has no caller in C, and so no prototype. */
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#define SNW_EXPORT(name) __attribute__((export_name(name)))

#endif
