#include "bench/jobs.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <ruins/solver.hpp>

#include "fuzz/compare/agreement.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/library.hpp"
#include "fuzz/reader/game_stream.hpp"
#include "solver/bitboard/deposit.hpp"
#include "solver/bitboard/relics.hpp"
#include "solver/text.hpp"

namespace ruins::bench {
namespace {

using namespace harness;

void require(bool right) {
    if (!right) throw std::logic_error("a benchmark gave a wrong answer");
}

/// Games in each of their forms, and room for their outcomes.
struct Bench {
    std::vector<Game> games;
    detail::PackedGames packed;
    std::vector<Outcome> outcomes;

    explicit Bench(std::vector<Game> given) : games(std::move(given)), outcomes(games.size()) {
        packed.assign(games);
    }

    /// Against the scalar engine throughout, and against the reference on a sample.
    Work check() const {
        constexpr std::size_t kSampleEvery = 128;
        std::vector<Outcome> expected(outcomes.size());
        detail::play_scalar(packed.view(), {expected});
        require(outcomes == expected);
        Work work{0, "turns"};
        TextHash hash;
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            require(i % kSampleEvery != 0 || outcomes[i] == outcome_of(games[i]));
            work.count += outcomes[i].turns;
            hash.add(to_text(outcomes[i]));
        }
        work.signature = fmt::format("{:016x}", hash.value);
        return work;
    }
};

/// A job in which `play(bench)` fills the outcomes.
Job playing(std::vector<Game> games, const auto& play) {
    const auto bench = std::make_shared<Bench>(std::move(games));
    return {[=] { play(*bench); }, [=] { return bench->check(); }};
}

void add_engines(Jobs& jobs, const InstructionSet& set, Purpose purpose) {
    for (const auto& engine : engines_for(set)) {
        const bool is_slow = purpose == Purpose::kCounting && !engine->traits.plays_packed;
        const std::size_t count = kWorkloadGames / (is_slow ? 64 : 1);
        const auto play = [=](Bench& on) {
            engine->play({on.games, on.packed.view()}, {on.outcomes}, {});
        };
        for (const std::string kind : {"full", "uniform", "chains"})
            jobs.emplace_back("turns/" + engine->id.name + '/' + kind,
                              [=] { return playing(workload(kind, count), play); });
        if (!engine->traits.plays_packed) continue;
        jobs.emplace_back("with-packing/" + engine->id.name + "/full", [=] {
            return playing(workload("full"),
                           [=](Bench& on) { on.packed.assign(on.games, set), play(on); });
        });
    }
}

/// Games as a library takes them. They are laid out beforehand, as ours are packed beforehand, and
/// have none of the guards of `ruins agree`, whose cost would hide the library's own.
class LibraryCalls {
  public:
    LibraryCalls(const LibraryFunctions& functions, std::vector<Game> games)
        : functions_(functions),
          games_(std::move(games)),
          scores_(games_.size()),
          turns_(games_.size()) {
        for (std::size_t i = 0; i < games_.size(); ++i)
            arguments_.push_back({games_[i].turn_limit,
                                  reinterpret_cast<const Piece*>(&games_[i].board),
                                  games_[i].wall.data(), games_[i].wall_size, scores_[i].data()});
    }

    void play(std::size_t first, std::size_t count) {
        if (functions_.many)
            functions_.many(&arguments_[first], static_cast<int>(count), &turns_[first]);
        for (std::size_t i = first; i < first + count && !functions_.many; ++i) {
            const auto [turn_limit, board, wall, wall_size, scores] = arguments_[i];
            turns_[i] = functions_.one(turn_limit, board, wall, wall_size, scores);
        }
    }

    Work check(std::size_t count) const {
        Bench bench({games_.begin(), games_.begin() + static_cast<std::ptrdiff_t>(count)});
        for (std::size_t i = 0; i < count; ++i) {
            require(turns_[i] >= 0 && turns_[i] <= games_[i].turn_limit);
            Outcome& outcome = bench.outcomes[i];
            outcome.turns = turns_[i];
            if (outcome.turns < games_[i].turn_limit) outcome.ending = Ending::kDeadTurn;
            std::copy_n(scores_[i].begin(), outcome.turns, outcome.scores.begin());
        }
        return bench.check();
    }

  private:
    LibraryFunctions functions_;
    std::vector<Game> games_;
    std::vector<std::array<int, kMaxLegalTurns>> scores_;
    std::vector<int> turns_;
    std::vector<ruins_game> arguments_;
};

Job library_playing(const std::string& library, const std::string& kind, Purpose purpose) {
    constexpr Seconds kLongEnough{0.03};
    const std::size_t most = kWorkloadGames / (purpose == Purpose::kCounting ? 32 : 1);
    const std::size_t each = std::min(CallBuffer::kGames, most);
    const auto calls = std::make_shared<LibraryCalls>(
        os::open_library(os::fs::weakly_canonical(library)), workload(kind, most));
    std::size_t timed = 0;
    os::without_output([&] {
        // Tables that it builds on its first call are no cost of a turn.
        calls->play(0, 1);
        // A slow engine gets fewer games, so that it can be timed many times over.
        const Stopwatch stopwatch;
        for (; timed == 0 || (timed < most && stopwatch.elapsed() < kLongEnough); timed += each)
            calls->play(timed, each);
    });
    const auto run = [=] {
        os::without_output([&] {
            for (std::size_t first = 0; first < timed; first += each) calls->play(first, each);
        });
    };
    return {run, [=] { return calls->check(timed); }};
}

void add_external_engines(Jobs& jobs, Purpose purpose) {
    for (const std::string& library : os::engine_files_in_environment())
        for (const std::string kind : {"full", "uniform", "chains"})
            jobs.emplace_back(
                fmt::format("turns/{}/{}", os::fs::path(library).stem().string(), kind),
                [=] { return library_playing(library, kind, purpose); });
}

void add_library(Jobs& jobs, const InstructionSet& set, Purpose purpose) {
    // 68 MB, more than a cache holds.
    const std::size_t many = kWorkloadGames * (purpose == Purpose::kTiming ? 8 : 2);
    jobs.emplace_back("play/many", [=] {
        return playing(workload("full", many),
                       [=](Bench& on) { detail::play_many(on.games, on.outcomes, set); });
    });
    jobs.emplace_back("play/one", [=] {
        return playing(workload("full"), [=](Bench& on) {
            std::ranges::transform(on.games, on.outcomes.begin(),
                                   [&](const Game& game) { return detail::play_one(game, set); });
        });
    });
    jobs.emplace_back("pack/full", [=] {
        Job job = playing(workload("full"), [=](Bench& on) { on.packed.assign(on.games, set); });
        job.check = [] { return Work{kWorkloadGames, "games"}; };
        return job;
    });
    jobs.emplace_back("parse/full", [] {
        const std::vector<Game> games = workload("full", kWorkloadGames / 8);
        std::vector<std::string> texts(games.size());
        std::ranges::transform(games, texts.begin(),
                               [](const Game& game) { return to_text(game); });
        const auto read = std::make_shared<std::vector<Game>>(games.size());
        return Job{[=] { std::ranges::transform(texts, read->begin(), parse); },
                   [=] { return require(*read == games), Work{std::ssize(games), "games"}; }};
    });
}

/// One step of a turn, on the boards and waves that the `full` games really meet.
void add_steps(Jobs& jobs, const InstructionSet& set) {
    const auto add = [&](const std::string& name, const auto& step) {
        jobs.emplace_back("steps/" + name, [=] {
            Trace waves;
            for (const Game& game : workload("full", 1024))
                std::ranges::remove_copy_if(playthrough_of(game, *fastest_engine()).trace,
                                            std::back_inserter(waves), &Step::is_move);
            return Job{[=] {
                           for (const Step& wave : waves) benchmark::DoNotOptimize(step(wave));
                       },
                       [count = std::ssize(waves)] { return Work{count, "steps"}; }};
        });
    };
    add("choose-move", [=](const Step& wave) { return choose_move(wave.board, set); });
    add("rotate", [](const Step& wave) {
        return detail::rotated(wave.board, wave.wall_used % detail::kMoves);
    });
    add("find-relics", [](const Step& wave) { return detail::portable::relic_cells(wave.board); });
    add("refill-table", [](const Step& wave) {
        return detail::refilled<detail::TableDeposit>(wave.board, wave.vanished, wave.board);
    });
    // Built for any CPU, this file pays a call for each pdep, which the engines do not.
    if (set.pdep)
        add("refill-pdep", [](const Step& wave) {
            return detail::refilled<detail::PdepDeposit>(wave.board, wave.vanished, wave.board);
        });
}

Job solving(const InstructionSet& set) {
    const std::vector<Game> games = workload("uniform");
    const auto output = std::make_shared<std::string>();
    const auto run = [=, input = text_of(games)] {
        output->clear();
        GameStream stream({""}, [&](const auto&) { return games_in(input); });
        stream.play(*fastest_engine(set), set, 1024, [&](auto, auto outcomes) {
            for (const Outcome& outcome : outcomes) detail::append_text(*output, outcome);
        });
    };
    const auto check = [=] {
        std::string expected;
        for (const Game& game : games) expected += to_text(play(game));
        require(*output == expected);
        return Work{std::ssize(text_of(games)), "bytes"};
    };
    return {run, check};
}

Job generating(const std::string& profile) {
    const Generator generator(kWorkloadSeed, profile);
    const auto run = [=] {
        Game game;
        for (std::uint64_t index = 0; index < kWorkloadGames; ++index) generator.make(index, game);
    };
    return {run, [] { return Work{kWorkloadGames, "games"}; }};
}

Job comparing(const AgreementPlan& plan) {
    const auto result = std::make_shared<Agreement>();
    return {[=] { *result = run_agreement(plan); },
            [=] {
                return require(result->findings.empty()),
                       Work{static_cast<std::int64_t>(result->tally.turns), "turns"};
            }};
}

/// The search of `agree --with`. The library plays in this process, so that it is counted too.
Job searching(const InstructionSet& set, std::uint64_t count) {
    const auto library = os::library_in_this_process(RUINS_OUTSIDE_ENGINE).front();
    const auto play = [=](const GameBatch& batch, const Results& to) {
        library->play(batch, to, {});
    };
    Subjects all = engines_for(set);
    all.push_back(make_engine(library->id, play, library->traits));
    AgreementPlan plan{quick_line_up(all), generated_feed(Generator(kWorkloadSeed), {count}), 1,
                       set};
    plan.is_quick = true;
    return comparing(plan);
}

/// The work around the engines, as the commands do it, without the disk.
void add_pipeline(Jobs& jobs, const InstructionSet& set, Purpose purpose) {
    const std::uint64_t count = kWorkloadGames * (purpose == Purpose::kTiming ? 32 : 2);
    const Subjects by_steps = line_up(engines_for(set), "scalar");
    jobs.emplace_back("pipeline/solve", [=] { return solving(set); });
    for (const std::string profile : {"uniform", "mix"}) {
        jobs.emplace_back("pipeline/gen/" + profile, [=] { return generating(profile); });
        for (const int cores : {1, 2})
            jobs.emplace_back(fmt::format("pipeline/agree/{}/jobs:{}", profile, cores), [=] {
                return comparing({by_steps,
                                  generated_feed(Generator(kWorkloadSeed, profile), {count}), cores,
                                  set});
            });
    }
    jobs.emplace_back("pipeline/compare/outside", [=] { return searching(set, count); });
    jobs.emplace_back("pipeline/compare/steps", [=] {
        const auto fill = [games = workload("full", 2 * kWorkloadGames)](std::uint64_t first,
                                                                         std::span<Game> room) {
            return feed_of(games).fill(first, room);
        };
        return comparing({by_steps, GameFeed{fill}, 1, set});
    });
    jobs.emplace_back("pipeline/compare/bulk", [=] {
        return comparing(
            {bulk_line_up(engines_for(set)), BulkFeed{kWorkloadSeed, {4 * count}}, 1, set});
    });
}

}  // namespace

Jobs all_jobs(const InstructionSet& set, Purpose purpose) {
    Jobs jobs;
    add_engines(jobs, set, purpose);
    add_external_engines(jobs, purpose);
    add_library(jobs, set, purpose);
    add_steps(jobs, set);
    add_pipeline(jobs, set, purpose);
    return jobs;
}

}  // namespace ruins::bench
