// Preloaded into C and C++ solutions, so that its names meet none of theirs. It notes the files
// that are opened for reading, and the stack on a crash or on SIGQUIT.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <unwind.h>

#define NOTE(format, value)                                                     \
    do {                                                                        \
        char text[600];                                                         \
        write(2, text, snprintf(text, sizeof text, "\036" format "\n", value)); \
    } while (0)

#define WATCH(name, parameters, ...)                                          \
    FILE* name parameters {                                                   \
        if (path && *mode == 'r') NOTE("open %.500s", path);                  \
        return ((FILE * (*)parameters) dlsym(RTLD_NEXT, #name))(__VA_ARGS__); \
    }
WATCH(fopen, (const char* path, const char* mode), path, mode)
WATCH(fopen64, (const char* path, const char* mode), path, mode)
WATCH(freopen, (const char* path, const char* mode, FILE* file), path, mode, file)
WATCH(freopen64, (const char* path, const char* mode, FILE* file), path, mode, file)

static _Unwind_Reason_Code note_frame(struct _Unwind_Context* frame, void* left) {
    int exact = 0;
    unsigned long address = _Unwind_GetIPInfo(frame, &exact) - _r_debug.r_map->l_addr;
    if (address < 1 << 30) NOTE("at %lx", address - !exact);
    return --*(int*)left ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void note_stack(int number) {
    int left = 40;
    NOTE("at %s", "0");
    _Unwind_Backtrace(note_frame, &left);
    if (number == SIGQUIT) return;
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((constructor)) static void begin(void) {
    static char room[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, 0);
    struct sigaction action = {.sa_handler = note_stack, .sa_flags = SA_ONSTACK | SA_RESTART};
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGQUIT};
    for (int i = 0; i < sizeof numbers / sizeof *numbers; ++i) sigaction(numbers[i], &action, 0);
}
