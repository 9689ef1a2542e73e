// Preloaded, it runs a program's main() on a stack of 1 GiB. Raising the limit would not do, as
// `ulimit -s` sets the hard limit too.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

typedef int Main(int, char**, char**);
typedef int Start(Main*, int, char**, void*, void*, void*, void*);

static Main* their_main;
static int count;
static char **words, **environment;

static void* run(void* unused) { exit(their_main(count, words, environment)); }

static int main_on_large_stack(int given_count, char** given_words, char** given_environment) {
    count = given_count, words = given_words, environment = given_environment;
    pthread_attr_t large;
    pthread_attr_init(&large);
    pthread_attr_setstacksize(&large, 1 << 30);
    pthread_t thread;
    if (pthread_create(&thread, &large, run, 0) != 0) run(0);
    return pthread_join(thread, 0);
}

int __libc_start_main(Main* main, int count, char** words, void* a, void* b, void* c, void* d) {
    their_main = main;
    Start* const start = (Start*)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(main_on_large_stack, count, words, a, b, c, d);
}
