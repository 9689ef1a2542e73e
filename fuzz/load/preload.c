// Preloaded into C and C++ solutions, so that its names meet none of theirs. It notes the files
// that are opened for reading, and the stack on a crash or on SIGQUIT. It can also be a host, as
// reused_process.hpp has it, which forks the program once its libraries are loaded.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#define NOTE(format, value)                                                     \
    do {                                                                        \
        char text[600];                                                         \
        write(2, text, snprintf(text, sizeof text, "\036" format "\n", value)); \
    } while (0)

static int is_hosted;

// A file may last from one game to the next on a host, so whoever opens one must play apart.
#define WATCH(name, parameters, ...)                                          \
    FILE* name parameters {                                                   \
        if (is_hosted) raise(SIGKILL);                                        \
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

static void point_at_file(int descriptor, const char* name) {
    const int file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (file < 0 || dup2(file, descriptor) < 0) _exit(1);
    close(file);
}

enum { kDeclined, kReturned, kSignal };

struct Reply {
    unsigned char ending, code, read_input;
};

/// Returns in each game's process.
static void host(void) {
    enum { kMostOutput = 1 << 19, kMostKilobytes = 64 << 10 };
    const int games = open(getenv("RUINS_GAMES"), O_RDONLY);
    const int replies = open(getenv("RUINS_REPLIES"), O_WRONLY);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){kMostOutput, kMostOutput});
    is_hosted = 1;
    char game[1 << 12];
    struct Reply reply = {0};
    for (ssize_t size; write(replies, &reply, sizeof reply) == sizeof reply &&
                       (size = read(games, game, sizeof game)) > 0;) {
        point_at_file(0, "input.txt");
        point_at_file(1, "output");
        point_at_file(2, "errors");
        if (pwrite(0, game, size, 0) != size) break;
        const pid_t child = fork();
        if (child == 0) {
            close(games);
            close(replies);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) break;
        const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        reply.read_input = lseek(0, 0, SEEK_CUR) > 0;
        const int declines = !reply.read_input || usage.ru_maxrss > kMostKilobytes ||
                             number == SIGKILL || number == SIGXFSZ;
        reply.ending = declines ? kDeclined : number ? kSignal : kReturned;
        reply.code = number ? number : WEXITSTATUS(status);
    }
    _exit(1);
}

__attribute__((constructor)) static void begin(void) {
    static char room[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, 0);
    struct sigaction action = {.sa_handler = note_stack, .sa_flags = SA_ONSTACK | SA_RESTART};
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGQUIT};
    for (int i = 0; i < sizeof numbers / sizeof *numbers; ++i) sigaction(numbers[i], &action, 0);
    if (!getenv("RUINS_GAMES")) return;
    // Far down the stack, so that a variable that is never set holds what it would without a host.
    *(volatile char*)alloca(1 << 20) = 0;
    host();
}
