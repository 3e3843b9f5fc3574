/* Every verb meets a full disk, a limit on a file's size, a closed pipe, a kill in mid-write, and the
 * failure of each allocation. */
#include "cli/run.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER SCRATCH "faults/"
#define USUAL SCRATCH "faults-usual"

static const char slide[] = DATA "slide.gltf", ease[] = DATA "ease-meshopt.gltf",
                  skin[] = DATA "two-joints.gltf";
static const char graph[] = DATA "slide-graph.json", figure[] = MODELS "figure.glb";
static const char earlier[] = "an earlier result";

static const struct call {
    const char *out;
    const char *words[6];
} calls[] = {{"out.txt", {"inspect", slide}},
             {"out.csv", {"sample", slide, "--fps=500"}},
             {"out.json", {"play", slide, "--step=1", "--steps=1"}},
             {"out.obj", {"deform", skin}},
             {"out.dot", {"graph", slide, graph}},
             {"out.sarif", {"review", slide}},
             {"out.html", {"review", slide}},
             {"out.json", {"profile", slide}},
             {"out.md", {"explain"}},
             {"out.gltf", {"bake", ease}},
             {"out.gltf", {"edit", ease, "--trim=0:0.5"}},
             {"out.gltf", {"fix", ease}},
             {"out.glb", {"retarget", figure, figure, "--animation=Walk"}},
             {"out.json", {"diff", slide, slide}},
             {"out.sinew", {"pack", slide}},
             {"out.json", {"bench", "load", slide}}};

enum {
    CALLS = sizeof calls / sizeof *calls
};

typedef struct fault {
    rlim_t most_bytes; /* Of a file. 0: any. */
    int signal;        /* Sent as soon as it writes to a file in FOLDER. */
    bool closes_pipe;  /* That of standard output. */
    bool no_file;      /* The result goes to standard output. */
    int allocation;    /* The one that fails, from 1. */
} fault;

static char message[1024];

/* In the child. The kernel itself sends the signal, so the moment does not depend on timing. */
static bool arrange(fault kind) {
    int ends[2];
    if (kind.closes_pipe) {
        return pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0;
    }
    if (kind.allocation) {
        char number[16];
        snprintf(number, sizeof number, "%d", kind.allocation);
        return setenv("LD_PRELOAD", FAIL_ALLOCATION_PATH, 1) == 0 &&
               setenv("FAIL_ALLOCATION", number, 1) == 0;
    }
    if (kind.signal) {
        const int folder = open(".", O_RDONLY);
        return signal(SIGINT, SIG_DFL) != SIG_ERR && fcntl(folder, F_SETSIG, kind.signal) == 0 &&
               fcntl(folder, F_NOTIFY, DN_MODIFY) == 0;
    }
    return !kind.most_bytes ||
           setrlimit(RLIMIT_FSIZE, &(struct rlimit){kind.most_bytes, kind.most_bytes}) == 0;
}

static int run_with(const struct call *call, fault kind) {
    const char *words[10] = {COMMAND_PATH};
    size_t count = 1;
    for (; call->words[count - 1]; count++) {
        words[count] = call->words[count - 1];
    }
    words[count] = kind.no_file ? NULL : "-o";
    words[count + 1] = call->out;
    int errors[2];
    CHECK_EQUAL(pipe(errors), 0);
    const pid_t child = fork();
    if (child == 0) {
        if (dup2(errors[1], STDERR_FILENO) >= 0 && arrange(kind)) {
            execv(COMMAND_PATH, (char *const *)words);
        }
        _exit(77);
    }
    close(errors[1]);
    int status = 0;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    memset(message, 0, sizeof message);
    CHECK(read(errors[0], message, sizeof message - 1) >= 0);
    close(errors[0]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Returns how many files it held. */
static size_t empty_folder(void) {
    size_t count = 0;
    DIR *folder = opendir(".");
    CHECK(folder);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        count += unlink(entry->d_name) == 0;
    }
    CHECK(folder && closedir(folder) == 0);
    return count;
}

static void enter_folder(void) {
    mkdir(FOLDER, 0700);
    if (chdir(FOLDER) != 0) {
        FAIL("cannot set up the test");
    }
    empty_folder();
}

static void check_earlier(const char *path, size_t files) {
    char *kept = read_file(path);
    CHECK_STRING(kept, earlier);
    free(kept);
    CHECK_EQUAL(empty_folder(), files);
}

static void the_list_has_every_verb(void) {
    check_success(SINEW("--help"));
    size_t verbs = 0;
    for (size_t i = 0; i < CALLS; i++) {
        verbs += !i || strcmp(calls[i].words[0], calls[i - 1].words[0]) != 0;
    }
    CHECK_EQUAL(count_of(ran.out, "\n  sinew "), verbs);
}

static void a_full_disk_is_named(void) {
    enter_folder();
    for (size_t i = 0; i < CALLS; i++) {
        CHECK_EQUAL(symlink("/dev/full", calls[i].out), 0);
        CHECK_EQUAL(run_with(&calls[i], (fault){0}), 2);
        check_contains(message, "No space left");
        CHECK_EQUAL(empty_folder(), 1);
    }
}

static void a_limit_on_size_leaves_the_earlier_file(void) {
    enter_folder();
    for (size_t i = 0; i < CALLS; i++) {
        write_file(calls[i].out, earlier);
        CHECK_EQUAL(run_with(&calls[i], (fault){.most_bytes = 40}), 2);
        check_contains(message, "File too large");
        check_earlier(calls[i].out, 1);
    }
    CHECK_EQUAL(symlink("later.txt", calls[0].out), 0);
    CHECK_EQUAL(run_with(&calls[0], (fault){.most_bytes = 40}), 2);
    CHECK_EQUAL(empty_folder(), 1);
}

static void a_closed_pipe_is_silent(void) {
    enter_folder();
    for (size_t i = 0; i < CALLS; i++) {
        const bool needs_file = strstr("bake edit fix pack retarget", calls[i].words[0]);
        CHECK_EQUAL(run_with(&calls[i], (fault){.closes_pipe = true, .no_file = !needs_file}), 2);
        CHECK(!strstr(message, "error"));
        CHECK_EQUAL(empty_folder(), needs_file);
    }
}

static void a_kill_leaves_the_earlier_file(void) {
    enter_folder();
    static const int caught[] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < 2 * (size_t)CALLS; i++) {
        const struct call *call = &calls[i / 2];
        const int number = i % 2 ? SIGKILL : caught[i / 2 % 2];
        write_file(call->out, earlier);
        const int code = run_with(call, (fault){.signal = number});
        if (code == 77) {
            skip_test("this kernel cannot watch a folder");
            return;
        }
        CHECK_EQUAL(code, 128 + number);
        check_earlier(call->out, 1);
    }
}

static void a_write_removes_only_stale_temporaries(void) {
    enter_folder();
    check_success(run_script("touch -d '2 days ago' .sinew-1-0.tmp .sinew-1-0.tmp.kept .sinew-notes.tmp\n"
                             "touch .sinew-2-0.tmp"));
    CHECK_EQUAL(run_with(&calls[0], (fault){0}), 0);
    CHECK(access(".sinew-1-0.tmp", F_OK) != 0);
    CHECK_EQUAL(empty_folder(), 4);
}

static void an_index_waits_for_its_pages(void) {
    enter_folder();
    const struct call site = {".", {"review", slide, skin, "--format=html"}};
    write_file("index.html", earlier);
    CHECK_EQUAL(run_with(&site, (fault){.most_bytes = 40}), 2);
    check_earlier("index.html", 1);
    write_file("index.html", earlier);
    run_with(&site, (fault){.signal = SIGTERM});
    check_earlier("index.html", 1);
}

static bool have_same_bytes(const char *first, const char *second) {
    struct stat facts[2];
    char *bytes[2] = {read_file(first), read_file(second)};
    const bool same = stat(first, &facts[0]) == 0 && stat(second, &facts[1]) == 0 &&
                      facts[0].st_size == facts[1].st_size &&
                      memcmp(bytes[0], bytes[1], (size_t)facts[0].st_size) == 0;
    free(bytes[0]);
    free(bytes[1]);
    return same;
}

/* libc does without some of its allocations, so a call may also end as if nothing had failed. */
static void fail_each_allocation(const struct call *call) {
    const int usual_code = run_with(call, (fault){0});
    CHECK_EQUAL(rename(call->out, USUAL), 0);
    int refusals = 0;
    bool failed = true;
    for (int allocation = 1; failed; allocation++) {
        write_file(call->out, earlier);
        const int code = run_with(call, (fault){.allocation = allocation});
        failed = strstr(message, "[failed]");
        if (code == 2) {
            check_contains(message, "memory");
            refusals++;
        } else {
            CHECK_EQUAL(code, usual_code);
        }
        if (have_same_bytes(call->out, USUAL)) {
            CHECK_EQUAL(empty_folder(), 1);
        } else {
            CHECK_EQUAL(code, 2);
            check_earlier(call->out, 1);
        }
    }
    CHECK(refusals > 0);
}

static void a_lack_of_memory_is_named(void) {
    enter_folder();
    if (!*FAIL_ALLOCATION_PATH) {
        skip_test("a sanitizer has malloc to itself");
        return;
    }
    for (size_t i = 0; i < CALLS; i++) {
        /* It allocates for as long as it is timing, and never gives the same result. */
        if (strcmp(calls[i].words[0], "bench") != 0) {
            fail_each_allocation(&calls[i]);
        }
    }
}

int main(void) {
    const test_case tests[] = {TEST(the_list_has_every_verb),
                               TEST(a_full_disk_is_named),
                               TEST(a_limit_on_size_leaves_the_earlier_file),
                               TEST(a_closed_pipe_is_silent),
                               TEST(a_kill_leaves_the_earlier_file),
                               TEST(a_write_removes_only_stale_temporaries),
                               TEST(a_lack_of_memory_is_named),
                               TEST(an_index_waits_for_its_pages)};
    return run_tests_once(tests, COUNT_OF(tests));
}
