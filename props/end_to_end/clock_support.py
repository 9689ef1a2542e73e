"""A clock that an engine can put forward, so that no test waits for time to pass."""

CLOCK = """#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
static _Atomic long ahead;
static void pass_time(int number, siginfo_t* info, void* context) { ahead += info->si_int; }
__attribute__((constructor)) static void await_signals(void) {
    const struct sigaction action = {.sa_sigaction = pass_time, .sa_flags = SA_SIGINFO};
    if (strcmp(program_invocation_short_name, PROGRAM) == 0) sigaction(SIGURG, &action, NULL);
}
int clock_gettime(clockid_t clock, struct timespec* time) {
    const int status = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) time->tv_sec += ahead;
    return status;
}
"""


def sleeping(seconds):
    """C for an engine. To the program it is as if it had slept, or the whole machine had. A signal
    reaches it from a library that is linked apart, and other programs ignore this one."""
    return f"sigqueue(getpid(), SIGURG, (union sigval){{{seconds}}});"


def give_clock_to(case, program):
    """Other programs keep the right time."""
    flags = "-shared", "-fPIC", f'-DPROGRAM="{program}"', "-xc"
    case.call("cc", *flags, "-", "-o", "clock.so", input=CLOCK)
    case.environment["LD_PRELOAD"] = str(case.home / "clock.so")
