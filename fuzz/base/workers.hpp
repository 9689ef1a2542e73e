#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <vector>

namespace ruins {

/// Runs `work(job)` on `jobs` threads and waits for all, calling `tick` ten times a second. If one
/// throws, `cancel` is called so that the others stop, and the exception is thrown on from here.
inline void run_workers(
    int jobs, const std::function<void(int job)>& work, const std::function<void()>& cancel,
    const std::function<void()>& tick = [] {}) {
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

/// Does numbered tasks on `jobs` threads, and takes their results in order, so that the number of
/// jobs changes nothing. `begin(job, number)` returns the task, or an empty function if there are
/// no more. `take(result)` returns false to end the work. Only the tasks overlap.
template <class Result>
void run_in_order(int jobs, const std::function<std::function<Result()>(int, std::uint64_t)>& begin,
                  const std::function<bool(Result)>& take, const std::function<void()>& tick) {
    std::mutex mutex;
    std::uint64_t begun = 0;
    std::uint64_t taken = 0;
    std::map<std::uint64_t, Result> early;
    bool has_ended = false;
    const auto work = [&](int job) {
        for (std::unique_lock lock(mutex); !has_ended;) {
            const std::uint64_t number = begun;
            const std::function<Result()> task = begin(job, number);
            if (!task) break;
            ++begun;
            lock.unlock();
            Result result = task();
            lock.lock();
            early.emplace(number, std::move(result));
            while (!has_ended && early.contains(taken))
                has_ended = !take(std::move(early.extract(taken++).mapped()));
        }
    };
    const auto locked = [&](const std::function<void()>& call) {
        return [&mutex, call] {
            const std::scoped_lock lock(mutex);
            call();
        };
    };
    run_workers(jobs, work, locked([&] { has_ended = true; }), locked(tick));
}

}  // namespace ruins
