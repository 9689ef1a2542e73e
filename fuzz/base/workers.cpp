#include "fuzz/base/workers.hpp"

#include <future>
#include <vector>

namespace ruins {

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

}  // namespace ruins
