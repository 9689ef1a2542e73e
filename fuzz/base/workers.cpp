#include "fuzz/base/workers.hpp"

#include <sched.h>

#include <atomic>
#include <csignal>
#include <future>
#include <vector>

namespace ruins::system {
namespace {

std::atomic<int> caught_signal = 0;

void remember_signal(int signal) { caught_signal = signal; }

}  // namespace

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup, a hang-up is meant to be ignored.
        if (std::signal(signal, remember_signal) == SIG_IGN && signal == SIGHUP)
            std::signal(signal, SIG_IGN);
    }
}

int interrupting_signal() { return caught_signal; }

int available_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void run_workers(int jobs, const std::function<void(int)>& work,
                 const std::function<void()>& cancel, const std::function<void()>& tick) {
    const auto cancelling_on_error = [&](const auto& task) {
        try {
            task();
        } catch (...) {
            cancel();
            throw;
        }
    };
    std::vector<std::future<void>> workers;
    cancelling_on_error([&] {
        for (int job = 0; job < jobs; ++job)
            workers.push_back(std::async(std::launch::async,
                                         [&, job] { cancelling_on_error([&] { work(job); }); }));
        for (auto& worker : workers) {
            while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
                tick();
            worker.get();
        }
    });
}

}  // namespace ruins::system
